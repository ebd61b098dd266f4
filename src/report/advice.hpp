// When a result suggests that its query was meant for another kind of search.
#pragma once
#include <cstdint>

#include "report/labels.hpp"

namespace strandline {

// A primer or a peptide has no hit: --max-mismatches would find its sites.
[[nodiscard]] inline bool may_want_sites(const QueryResult& result, const SearchOptions& options) {
    constexpr std::uint64_t kLongestPrimer = 40, kLongestPeptide = 20;
    const std::uint64_t length = result.query.letters.size();
    if (options.max_mismatches || options.within || translates_query(options.mode) || length == 0)
        return false;
    return result.hits.empty() &&
           (result.too_short ||
            length <= (options.mode == SearchMode::blastn ? kLongestPrimer : kLongestPeptide));
}

// The list of a DNA query with room for several genes is cut: --per-locus would show them all.
[[nodiscard]] inline bool may_want_loci(const QueryResult& result, const SearchOptions& options) {
    constexpr std::uint64_t kShortestContig = 2000;
    return result.cut && options.per_locus == 0 && !options.max_mismatches &&
           query_alphabet(options.mode) == Alphabet::dna && result.query.letters.size() >= kShortestContig;
}

}  // namespace strandline
