// The files of -o, -A and --tblout, which appear when all are whole.
#pragma once
#include <optional>
#include <vector>

#include "api/report.hpp"
#include "hmmer/main_report.hpp"
#include "program/arguments.hpp"
#include "support/output_file.hpp"

namespace strandline {

// Throws Fault::usage if one would replace another, or an input.
void check_hmmer_outputs(const Arguments& arguments, const std::vector<Source>& inputs);

// The search must outlive it.
class HmmerOutputs {
public:
    HmmerOutputs(const Arguments& arguments, Search& search, ReportStyle names, MainReportStyle style);

    void write(QueryResult result, const HmmerLimits& limits);
    void commit();

private:
    ReportContext context_;
    MainReportStyle style_;
    OutputFile main_;
    std::optional<OutputFile> alignment_, table_;
    std::optional<Report> stockholm_;
};

}  // namespace strandline
