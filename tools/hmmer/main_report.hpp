// What jackhmmer writes for people to read: each query's ranked sequences, and their alignments.
#pragma once
#include <optional>
#include <span>
#include <string>

#include "hmmer/targets.hpp"
#include "report/reporter.hpp"

namespace strandline {

struct MainReportStyle {
    bool has_alignments = true;
    std::optional<unsigned> width = std::nullopt;  // Lines have no limit without it.
};

// `device` is as in ScannerReport.
void begin_main_report(const ByteSink& out, const ReportContext& context, const std::string& device);
void write_query_report(const ByteSink& out, const QueryResult& result, std::span<const Target> targets,
                        const ReportContext& context, const MainReportStyle& style);
void end_main_report(const ByteSink& out);

}  // namespace strandline
