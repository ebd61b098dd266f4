// The file of --tblout: HMMER's nineteen columns, with a row for each reported sequence.
#pragma once
#include <span>

#include "hmmer/targets.hpp"
#include "report/reporter.hpp"

namespace strandline {

void begin_target_table(const ByteSink& out);
void write_target_rows(const ByteSink& out, const QueryResult& result, std::span<const Target> targets,
                       const ReportContext& context);
void end_target_table(const ByteSink& out, const ReportContext& context);

}  // namespace strandline
