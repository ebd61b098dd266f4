// Decides which of a pair's alignments are returned, and when the search for more ends.
#pragma once
#include <cstdint>

#include "align/local_alignments.hpp"

namespace strandline {

// The cap on one pair. An alignment that is not returned is charged its area, in cells. One that is returned
// is charged its largest overlap with an earlier one, if it has any.
struct PairCap {
    std::size_t alignments = kMaxPairAlignments;
    std::uint64_t budget = 1ULL << 36;
    std::uint64_t least_charge = 1ULL << 16, most_charge = 1ULL << 33;
};

// Sees nothing but the alignments, best first, so its verdicts do not depend on how they were found.
class Selection {
public:
    Selection(const PairSearch& search, const PairCap& cap) : search_(search), cap_(cap) {}

    // Takes the next alignment; false if none after it can matter.
    bool offer(const Alignment& alignment);

    [[nodiscard]] PairAlignments take() { return std::move(result_); }

private:
    void charge(std::uint64_t cells);

    const PairSearch& search_;
    PairCap cap_;
    PairAlignments result_;
    std::uint64_t spent_ = 0;
};

}  // namespace strandline
