// A scoring scheme in small numbers, for scans that compute an upper bound.
#pragma once
#include <array>
#include <cstdint>

#include "scoring/scoring.hpp"

namespace strandline {

// Every alignment scores at least its true score over `divisor`.
struct BoundScoring {
    int divisor = 1;
    std::array<std::array<std::int8_t, kMaxLetters>, kMaxLetters> scores{};  // Lowest beyond the alphabet.
    int best = 0;                                                            // The highest of them.
    GapCosts gaps;                                                           // `extend` may be 0.

    // What a true score is worth at least. A window's warm-up starts from reduced(threshold) - 1 or more.
    [[nodiscard]] int reduced(int score) const { return score <= 0 ? 0 : (score - 1) / divisor + 1; }
};

// Stands in for scores by position, which no scan divides or cuts: its matrix has their extremes.
[[nodiscard]] Scoring like_profiles(GapCosts gaps);

// Scores lie between -limit and limit, which is at most 127; so do gaps.first() and 2 * gaps.extend.
[[nodiscard]] BoundScoring bound_scoring(const Scoring& scoring, int limit);

}  // namespace strandline
