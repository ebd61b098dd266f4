// BED and GFF3: each alignment as a feature on one of its two sequences, named after the other.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "report/alignment_lines.hpp"
#include "report/cigar.hpp"
#include "report/formats.hpp"
#include "report/measures.hpp"
#include "report/numbers.hpp"
#include "search/near_best.hpp"
#include "support/ascii.hpp"
#include "support/words.hpp"

namespace strandline {
namespace {

// The side that is likely to be the genome.
AlignmentSide default_feature_side(const SearchOptions& options) {
    return options.mode == SearchMode::blastx || options.per_locus != 0 ? AlignmentSide::query
                                                                        : AlignmentSide::subject;
}

// The part of one sequence that an alignment takes.
struct AlignedPart {
    const Label& label;
    std::uint64_t whole_length;
    Interval range;
    char strand;  // '.' for a protein.
};

struct Feature {
    AlignedPart place, target;
};

Feature feature_of(const Row& row, AlignmentSide side) {
    const Hsp& hsp = *row.hsp;
    const AlignedPart query{row.query, row.result.query.letters.size(), hsp.query,
                            strand_of(hsp.query_frame)},
        subject{*row.subject, row.hit->length, hsp.subject, strand_of(hsp.subject_frame)};
    Feature feature = side == AlignmentSide::query ? Feature{query, subject} : Feature{subject, query};
    // Either of two DNA sequences can be the one that is turned round. A feature points as its target does.
    if (row.context.options.mode == SearchMode::blastn) {
        feature.place.strand = relative_strand(hsp);
        feature.target.strand = '+';
    }
    return feature;
}

void append_bed_line(std::string& out, const Row& row, AlignmentSide side) {
    constexpr double kHighestScore = 1000;  // That BED allows.
    const Hsp& hsp = *row.hsp;
    const auto [place, target] = feature_of(row, side);
    const double score = std::clamp(merit_of(hsp), 0.0, kHighestScore);
    fmt::format_to(std::back_inserter(out), "{}\t{}\t{}\t{}\t{}\t{}", place.label.versioned(),
                   place.range.begin, place.range.end, target.label.versioned(), static_cast<int>(score),
                   place.strand);
}

// The text is printable, so it has no tabs or other control characters.
template <class Predicate>
std::string percent_encoded(std::string_view text, Predicate is_reserved) {
    std::string encoded;
    for (const char c : text) {
        if (is_reserved(c))
            fmt::format_to(std::back_inserter(encoded), "%{:02X}", static_cast<unsigned char>(c));
        else
            encoded += c;
    }
    return encoded;
}

std::string gff_seqid(std::string_view id) {
    constexpr std::string_view kSigns = ".:^*$@!+_?-|";
    return percent_encoded(
        id, [&](char c) { return !ascii::is_alphanumeric(c) && kSigns.find(c) == kSigns.npos; });
}

std::string gff_value(std::string_view text) {
    constexpr std::string_view kReserved = "%;=&,";
    return percent_encoded(text, [&](char c) { return kReserved.find(c) != kReserved.npos; });
}

// Terms of the Sequence Ontology.
std::string_view gff_type(SearchMode mode) {
    if (mode == SearchMode::blastn) return "nucleotide_match";
    return mode == SearchMode::tblastx ? "translated_nucleotide_match" : "protein_match";
}

// It counts codons opposite a protein, but bases opposite DNA.
void append_gff_gap(std::string& out, const Cigar& cigar, SearchMode mode) {
    const std::int64_t unit = mode == SearchMode::tblastx ? 3 : 1;
    std::string_view before = ";Gap=";
    for (const auto [operation, length] : cigar) {
        out.append(before) += operation;
        append_integer(out, unit * length);
        before = " ";
    }
}

void append_gff_attributes(std::string& out, const Row& row, AlignmentSide side) {
    const auto [place, target] = feature_of(row, side);
    const Hsp& hsp = *row.hsp;
    const auto end = std::back_inserter(out);
    fmt::format_to(end, "ID=match{}.{}.{}", row.result.number + 1, row.hit - row.result.hits.data() + 1,
                   row.hsp - row.hit->hsps.data() + 1);
    if (shows_rounds(row.context)) fmt::format_to(end, ".{}", row.result.round);
    fmt::format_to(end, ";Name={0};Target={0} {1} {2}", gff_value(target.label.versioned()),
                   target.range.begin + 1, target.range.end);
    if (target.strand != '.') fmt::format_to(end, " {}", target.strand);
    // GFF3 defines gaps only along DNA.
    if (hsp.gaps > 0 && place.strand != '.')
        append_gff_gap(out, forward_cigar_of(hsp, side), row.context.options.mode);
    if (!target.label.description().empty()) out += ";Note=" + gff_value(target.label.description());
    fmt::format_to(end, ";identity={:.1f};target_cover={:.1f};raw_score={}",
                   percent_of_columns(hsp.identities, hsp),
                   100.0 * target.range.size() / static_cast<double>(target.whole_length), hsp.score);
    if (!std::isnan(hsp.bits)) out.append(";bit_score=").append(trimmed(bits_text(hsp.bits)));
}

void append_gff_line(std::string& out, const Row& row, AlignmentSide side) {
    const double evalue = row.hsp->evalue;
    const AlignedPart place = feature_of(row, side).place;
    fmt::format_to(std::back_inserter(out), "{}\tstrandline\t{}\t{}\t{}\t{}\t{}\t.\t",
                   gff_seqid(place.label.versioned()), gff_type(row.context.options.mode),
                   place.range.begin + 1, place.range.end,
                   std::isnan(evalue) ? "." : evalue_text(evalue, Precision::table), place.strand);
    append_gff_attributes(out, row, side);
}

}  // namespace

std::unique_ptr<Reporter> make_feature_reporter(const OutputFormat& format, const ReportContext& context,
                                                const ByteSink& out) {
    const AlignmentSide side = format.feature_side.value_or(default_feature_side(context.options));
    const bool is_gff = format.kind == FormatKind::gff;
    if (is_gff) out("##gff-version 3\n");
    const auto append_line = is_gff ? append_gff_line : append_bed_line;
    return make_line_reporter([=](std::string& text, const Row& row) { append_line(text, row, side); },
                              context, out);
}

}  // namespace strandline
