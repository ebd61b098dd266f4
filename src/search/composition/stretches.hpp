// Finds the stretches of a sequence whose composition bears on an alignment.
#pragma once
#include <optional>
#include <vector>

#include "align/alignment.hpp"
#include "scoring/scoring.hpp"

namespace strandline {

// Whether this is a translated frame rather than one protein: it has a stop before its last letter, or is
// longer than any protein known.
[[nodiscard]] bool is_frame(Letters letters);

// Empty for a frame, of which only a bounded part is read.
[[nodiscard]] std::optional<std::vector<Letter>> read_if_protein(const LetterSource& source);

[[nodiscard]] inline Letters part_of(Letters letters, Interval positions) {
    return letters.subspan(positions.begin, positions.size());
}

// By `border` on each side, within a sequence of `length` letters.
[[nodiscard]] Interval widened(Interval positions, std::uint32_t border, std::uint32_t length);

// The aligned letters and those around them that seem to be coding: up to a margin before the next stops.
[[nodiscard]] Letters open_stretch(Letters frame, Interval aligned);

struct Tally {
    std::uint32_t pairs = 0, identities = 0;
    std::int64_t pair_scores = 0, gap_costs = 0;

    [[nodiscard]] std::int64_t score() const { return pair_scores - gap_costs; }
};

// `query` and `subject` are the aligned stretches.
[[nodiscard]] Tally tally(const Alignment& alignment, const Profile& query, Letters subject, GapCosts gaps);

}  // namespace strandline
