// Does for a small pair what Tiling and Grid do for any: it computes the whole matrix anew after each claim,
// and so has next to nothing to set up.
#pragma once
#include <optional>
#include <vector>

#include "align/pair_search.hpp"
#include "align/small_kernel.hpp"

namespace strandline {

// A thread can have one at a time.
class SmallGrid {
public:
    // Nothing if it cannot align the pair, or would keep more cells than these. Neither sequence may be
    // empty.
    [[nodiscard]] static std::optional<SmallGrid> create(const PairSearch& search, std::uint64_t most_cells);

    // The best alignment of the pairs not yet claimed, if it scores `least`, which is at least 1.
    [[nodiscard]] std::optional<Alignment> best(int least);

    // The claim is that of the last alignment. Its rows must last while the grid is in use.
    void add(const Claim& claim);
    void use_masked_scores();
    [[nodiscard]] bool is_barred(std::uint32_t row, std::uint32_t column) const;

private:
    struct Scratch;
    SmallGrid(const PairSearch& search, Scratch& scratch);
    static Scratch& scratch_for(const ScoreMatrix& matrix);

    [[nodiscard]] int score_before(std::uint32_t rows, std::uint32_t columns) const;
    [[nodiscard]] Alignment trace_back(const BestCell& end) const;
    [[nodiscard]] std::uint32_t gap_into(Anchor end, int score, Edit edit) const;

    const PairSearch& search_;
    Scratch& scratch_;
    Letters subject_;
    int expected_score_;
    int bound_ = kHighestSmallScore;  // No alignment that is left scores more.
    bool is_tied_ = true;             // Whether that may stay so after the next claim.
};

}  // namespace strandline
