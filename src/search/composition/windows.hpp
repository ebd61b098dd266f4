// Chooses the parts of pairs that are realigned, each under a matrix of its own.
//
// Proteins are realigned whole. A translated frame, which shows by its inner stops or its length, is only
// realigned near its uncorrected alignments, and takes its composition from there.
#pragma once
#include <algorithm>
#include <vector>

#include "align/aligner.hpp"

namespace strandline {

// The fewest letters of an alignment that counts as nearly identical. It is BLAST's figure.
[[nodiscard]] inline std::uint32_t shortest_identical(const PairSearch& pair) {
    return std::min(pair.query.length(), 50U) - 1;
}

struct Window {
    std::size_t pair;
    Region region;
    bool query_is_frame, subject_is_frame;
    // The best uncorrected alignment there. Null for two proteins that are far from identical.
    const Alignment* best;
};

struct Windows {
    std::vector<PairAlignments> uncorrected;  // Of each pair, as far as the windows need them.
    std::vector<Window> windows;              // In the order of the pairs.
};

[[nodiscard]] Windows find_windows(std::span<const PairSearch> pairs, const Aligner& aligner,
                                   const AlignResources& resources);

}  // namespace strandline
