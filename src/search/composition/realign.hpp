// CompositionMode::adjust_matrix: aligns pairs anew, each under a matrix made for its two compositions.
#pragma once
#include "scoring/matrix_adjuster.hpp"
#include "search/composition/corrector.hpp"
#include "search/composition/windows.hpp"

namespace strandline {

class Realigner {
public:
    // `lambda` is that of the scoring, with its gaps.
    Realigner(const MatrixAdjuster& adjuster, double lambda, double drop_bits);

    [[nodiscard]] std::vector<CorrectedAlignments> align(const PairBatch& pairs, const Aligner& aligner,
                                                         const AlignResources& resources) const;

private:
    struct Job;

    [[nodiscard]] std::vector<CorrectedAlignments> realign(std::span<const Window> windows,
                                                           const PairBatch& pairs, const Aligner& aligner,
                                                           const AlignResources& resources) const;
    [[nodiscard]] PairSearch prepare(Job& job, const Window& window, const PairBatch& pairs) const;
    [[nodiscard]] CorrectedAlignments conclude(const Job& job, const PairSearch& search, PairAlignments found,
                                               const Window& window, const PairBatch& pairs) const;

    MatrixAdjuster adjuster_;
    double identical_score_;     // The least for each letter of an alignment that keeps its subject unmasked.
    int max_drop_, least_part_;  // As in DropRule, on the finer scale.
};

}  // namespace strandline
