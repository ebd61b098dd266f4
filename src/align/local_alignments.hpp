// Every significant local alignment of one pair, on the CPU.
#pragma once
#include <cstdint>

#include "align/pair_search.hpp"

namespace strandline {

// More memory than this makes no pair much faster.
inline constexpr std::uint64_t kAmplePairBytes = 128 << 20;

// Equals reference_alignments, whatever the regions, the CPU, the threads and the memory, which is a limit
// in bytes on what does not grow linearly with the pair. Throws Fault::input if a score would pass 2^31 - 1.
[[nodiscard]] PairAlignments local_alignments(const PairSearch& search,
                                              std::uint64_t memory = kAmplePairBytes);

}  // namespace strandline
