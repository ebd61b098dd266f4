// The reporter of each format. make_reporter() chooses among them.
#pragma once
#include <memory>

#include "report/reporter.hpp"

namespace strandline {

using ReporterFactory = std::unique_ptr<Reporter>(const OutputFormat&, const ReportContext&, OutputFile&);

ReporterFactory make_tabular_reporter;

}  // namespace strandline
