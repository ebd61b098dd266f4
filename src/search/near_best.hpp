// SearchOptions::within: the alignments that are nearly as good as the best.
#pragma once
#include <algorithm>
#include <cmath>
#include <vector>

#include "search/options.hpp"
#include "search/result.hpp"

namespace strandline {

// A longer DNA query may hold several genes, each with best hits of its own.
inline constexpr std::uint64_t kLongestRead = 600;

[[nodiscard]] constexpr bool is_contig(const SearchOptions& options, std::uint64_t length) {
    return (options.mode == SearchMode::blastn || translates_query(options.mode)) && length > kLongestRead;
}

// SearchOptions::within, unless the query is a contig.
[[nodiscard]] constexpr std::optional<double> within_for(const SearchOptions& options, std::uint64_t length) {
    return is_contig(options, length) ? std::nullopt : options.within;
}

// Its bits, or its raw score if the scoring has none.
[[nodiscard]] inline double merit_of(const Hsp& hsp) { return std::isnan(hsp.bits) ? hsp.score : hsp.bits; }

// The least merit that is within so many per cent of the best.
[[nodiscard]] inline double least_merit_near(double best, double within) {
    return std::isinf(best) ? best : best * (1 - within / 100);
}

// Drops the alignments that are not near the best of all, and the hits that this leaves without one. Sorts
// the rest. Returns the least merit that is near, or 0 if there is no hit.
double keep_near_best(std::vector<Hit>& hits, double within);

}  // namespace strandline
