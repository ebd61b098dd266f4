// Decides which of a pair's alignments are returned, and when the search for more ends.
#pragma once
#include <cstdint>
#include <map>
#include <vector>

#include "align/local_alignments.hpp"

namespace strandline {

// The cap on one pair. An alignment that is not returned is charged its area, in cells. One that is returned
// is charged its largest overlap with an earlier one, if it has any.
struct PairCap {
    std::size_t alignments = kMaxPairAlignments;
    std::uint64_t budget = 1ULL << 38;
    std::uint64_t least_charge = 1ULL << 18, most_charge = 1ULL << 35;
};

// Sees nothing but the alignments, best first, so its verdicts do not depend on how they were found.
class Selection {
public:
    Selection(const PairSearch& search, const PairCap& cap) : search_(search), cap_(cap) {}

    // Takes the next alignment; false if none after it can matter.
    bool offer(const Alignment& alignment);

    [[nodiscard]] PairAlignments take() { return std::move(result_); }

private:
    [[nodiscard]] Region long_side_first(const Alignment& alignment) const;
    [[nodiscard]] std::uint64_t largest_overlap(const Region& box) const;
    void charge(std::uint64_t cells);

    const PairSearch& search_;
    PairCap cap_;
    PairAlignments result_;
    // The boxes of those returned, by the bit width of their extent on the longer sequence and then by where
    // they begin on it, so that few need be looked at.
    std::vector<std::multimap<std::uint32_t, Region>> boxes_;
    std::uint64_t spent_ = 0;
};

}  // namespace strandline
