// What reports derive from alignments.
#pragma once
#include <cstdint>
#include <string>

#include "scoring/scoring.hpp"
#include "search/options.hpp"
#include "search/result.hpp"

namespace strandline {

// Counted from 1 and inclusive, in the order of the aligned row: `first` is the higher on a minus strand.
struct Ends {
    std::uint32_t first, last;
};

[[nodiscard]] constexpr Ends ends_of(Interval range, int frame) {
    return frame < 0 ? Ends{range.end, range.begin + 1} : Ends{range.begin + 1, range.end};
}
[[nodiscard]] constexpr Ends query_ends(const Hsp& hsp) { return ends_of(hsp.query, hsp.query_frame); }
[[nodiscard]] constexpr Ends subject_ends(const Hsp& hsp) { return ends_of(hsp.subject, hsp.subject_frame); }

// '+' or '-', and '.' for a protein.
[[nodiscard]] constexpr char strand_of(int frame) { return frame == 0 ? '.' : frame < 0 ? '-' : '+'; }
// '-' if the two sequences run against each other, and otherwise '+'.
[[nodiscard]] constexpr char relative_strand(const Hsp& hsp) {
    return (hsp.query_frame < 0) != (hsp.subject_frame < 0) ? '-' : '+';
}
// Between DNA and DNA, the strand of the query that matches the subject as it is stored. A protein has '+'.
[[nodiscard]] constexpr char query_strand(const Hsp& hsp, SearchMode mode) {
    return mode == SearchMode::blastn ? relative_strand(hsp) : hsp.query_frame < 0 ? '-' : '+';
}

[[nodiscard]] inline std::size_t mismatches_of(const Hsp& hsp) {
    return hsp.length() - hsp.identities - hsp.gaps;
}

// Dividing first gives BLAST's last digit.
[[nodiscard]] inline double percent_of_columns(std::uint32_t count, const Hsp& hsp) {
    return static_cast<double>(count) / static_cast<double>(hsp.length()) * 100;
}

// The query letters that lie in any of the hit's alignments.
[[nodiscard]] std::uint32_t covered_query_letters(const Hit& hit);
// The same for DNA, where each subject letter counts only in the best alignment that holds it.
[[nodiscard]] std::uint32_t uniquely_covered_query_letters(const Hit& hit);

// Equal letters; in a site, also an ambiguity code of the query and what it includes.
[[nodiscard]] bool counts_as_identical(Letter query, Letter subject, const SearchOptions& options);

// The line between two aligned rows. DNA has '|' for an identity; proteins have the letter, and '+' for
// another pair that scores above 0.
[[nodiscard]] std::string midline(const Hsp& hsp, const SearchOptions& options);

// BLAST's traceback operations: runs of identities as numbers, and each other column as its two letters.
void append_btop(std::string& out, const Hsp& hsp);

}  // namespace strandline
