// Cuts sequences into segments: the pieces, of bounded length, that a scan runs over.
//
// A long sequence is cut into windows. Each but the first opens with `warm_up` letters that also end the
// window before. A scan starts such a window with every cell at threshold - 1, which is the most that an
// alignment can bring along without having been seen, and reports nothing until the warm-up is over. So the
// cell at which an alignment first reaches the threshold is always reported, however long the alignment.
#pragma once
#include <cstdint>
#include <vector>

#include "sequence/sequence.hpp"

namespace strandline {

struct Windowing {
    std::uint32_t length = 0;   // The longest segment.
    std::uint32_t warm_up = 0;  // Less than half of it.
    friend bool operator==(Windowing, Windowing) = default;
};

// Scans look at their maxima after every so many letters, so a warm-up is a multiple of it.
inline constexpr std::uint32_t kWarmUpUnit = 256;

// For alignments in this alphabet: long enough that unrelated letters seldom keep the score that it starts
// with, as far as the window allows.
[[nodiscard]] std::uint32_t warm_up_for(Alphabet alphabet, std::uint32_t window_length);

// Of a sequence of this length. All windows but the first begin with a warm-up.
[[nodiscard]] std::uint32_t window_count(std::uint32_t length, Windowing windowing);
[[nodiscard]] Interval window_at(std::uint32_t index, std::uint32_t length, Windowing windowing);
[[nodiscard]] std::vector<Interval> windows_of(std::uint32_t length, Windowing windowing);

}  // namespace strandline
