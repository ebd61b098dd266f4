// PAF, the table of minimap2: the subjects are its targets.
#include <fmt/format.h>

#include <cmath>
#include <iterator>

#include "report/alignment_lines.hpp"
#include "report/cigar.hpp"
#include "report/formats.hpp"
#include "report/measures.hpp"
#include "report/numbers.hpp"
#include "support/words.hpp"

namespace strandline {
namespace {

void append_paf_line(std::string& out, const Row& row) {
    constexpr int kMissingQuality = 255;
    const Hsp& hsp = *row.hsp;
    const auto end = std::back_inserter(out);
    fmt::format_to(end, "{}\t{}\t{}\t{}\t{}\t", row.query.versioned(), row.result.query.letters.size(),
                   hsp.query.begin, hsp.query.end, relative_strand(hsp));
    fmt::format_to(end, "{}\t{}\t{}\t{}\t", row.subject->versioned(), row.hit->length, hsp.subject.begin,
                   hsp.subject.end);
    fmt::format_to(end, "{}\t{}\t{}\tNM:i:{}\tAS:i:{}", hsp.identities, hsp.length(), kMissingQuality,
                   hsp.length() - hsp.identities, hsp.score);
    if (!std::isnan(hsp.evalue))
        fmt::format_to(end, "\tBS:f:{}\tEV:f:{}", trimmed(bits_text(hsp.bits)),
                       evalue_text(hsp.evalue, Precision::table));
    out += "\tcg:Z:";
    append_cigar(out, forward_cigar_of(hsp, AlignmentSide::subject));
}

}  // namespace

std::unique_ptr<Reporter> make_paf_reporter(const OutputFormat& /*format*/, const ReportContext& context,
                                            const ByteSink& out) {
    return make_line_reporter(append_paf_line, context, out);
}

}  // namespace strandline
