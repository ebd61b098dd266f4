// Masked letters, which score at most 0 when it is asked whether an alignment is more than a repeat.
#pragma once
#include <algorithm>
#include <functional>
#include <span>

#include "align/pair_search.hpp"

namespace strandline {

// Marks a masked letter inside the aligners.
inline constexpr Letter kMaskedBit = kMaxLetters;

[[nodiscard]] constexpr Letter unmasked(Letter letter) { return letter & (kMaskedBit - 1); }

[[nodiscard]] constexpr int marked_score(const ScoreRow& row, Letter query, Letter subject) {
    const int score = row[unmasked(subject)];
    return (query | subject) & kMaskedBit ? std::min(score, 0) : score;
}

// Sets kMaskedBit. letters[0] is at position `first` of the mask, which is ascending and apart.
void mark_masked(std::span<Letter> letters, std::uint32_t first, std::span<const Interval> mask);

[[nodiscard]] std::uint32_t masked_letters(Interval positions, std::span<const Interval> mask);

// Whether some stretch of the alignment reaches `needed` with masked scores.
[[nodiscard]] bool passes_masks(const Alignment& alignment, const PairSearch& search, int needed);

// Gives an alignment that was found with masked scores its own score, and lengthens each end without gaps as
// far as raises it. An end stops at a pair that `is_barred`, or once it has lost search.min_score.
[[nodiscard]] Alignment without_masks(Alignment alignment, const PairSearch& search,
                                      const std::function<bool(std::uint32_t, std::uint32_t)>& is_barred);

}  // namespace strandline
