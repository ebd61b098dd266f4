// The reporter of each format. make_reporter() chooses among them.
#pragma once
#include <memory>

#include "report/reporter.hpp"

namespace strandline {

using ReporterFactory = std::unique_ptr<Reporter>(const OutputFormat&, const ReportContext&, const ByteSink&);

ReporterFactory make_alignments_reporter;
ReporterFactory make_feature_reporter;
ReporterFactory make_html_reporter;
ReporterFactory make_json_reporter;
ReporterFactory make_msa_reporter;
ReporterFactory make_paf_reporter;
ReporterFactory make_pairwise_reporter;
ReporterFactory make_sam_reporter;
ReporterFactory make_table_reporter;
ReporterFactory make_tabular_reporter;
ReporterFactory make_xml_reporter;

}  // namespace strandline
