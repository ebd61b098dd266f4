// Finds the stretches of a sequence whose composition bears on an alignment.
#pragma once
#include <optional>
#include <vector>

#include "sequence/sequence.hpp"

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

}  // namespace strandline
