#include "report/reporter.hpp"

#include "report/formats.hpp"

namespace strandline {

std::unique_ptr<Reporter> make_reporter(const OutputFormat& format, const ReportContext& context,
                                        const ByteSink& out) {
    switch (format.kind) {
        case FormatKind::alignments:
            return make_alignments_reporter(format, context, out);
        case FormatKind::bed:
        case FormatKind::gff:
            return make_feature_reporter(format, context, out);
        case FormatKind::html:
            return make_html_reporter(format, context, out);
        case FormatKind::json:
            return make_json_reporter(format, context, out);
        case FormatKind::a3m:
        case FormatKind::stockholm:
        case FormatKind::aligned_fasta:
            return make_msa_reporter(format, context, out);
        case FormatKind::paf:
            return make_paf_reporter(format, context, out);
        case FormatKind::pairwise:
            return make_pairwise_reporter(format, context, out);
        case FormatKind::table:
            return make_table_reporter(format, context, out);
        case FormatKind::xml:
            return make_xml_reporter(format, context, out);
        case FormatKind::sam:
        case FormatKind::bam:
            return make_sam_reporter(format, context, out);
        case FormatKind::tabular:
        case FormatKind::commented:
        case FormatKind::csv:
            break;
    }
    return make_tabular_reporter(format, context, out);
}

}  // namespace strandline
