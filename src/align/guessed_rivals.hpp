// Gives an aligner that cannot ask PairSearch::least_rival most of the gain of asking.
#pragma once
#include <functional>
#include <span>
#include <vector>

#include "align/pair_search.hpp"

namespace strandline {

using AlignPairs = std::function<std::vector<PairAlignments>(std::span<const PairSearch>)>;

// One result for each pair. It guesses the answers from the pairs' best scores and raises min_score to them.
// The few pairs whose answer turns out lower are aligned again.
[[nodiscard]] std::vector<PairAlignments> align_with_guessed_rivals(std::span<const PairSearch> pairs,
                                                                    ThreadPool& pool,
                                                                    const AlignPairs& align);

}  // namespace strandline
