// Composition mode 2: aligns a pair anew, under a matrix made for its two compositions.
#pragma once
#include "scoring/matrix_adjuster.hpp"
#include "search/composition/corrector.hpp"

namespace strandline {

// Proteins are realigned whole. A translated frame, which shows by its inner stops or its length, is only
// realigned near its uncorrected alignments, and takes its composition from there.
class Realigner {
public:
    // `lambda` is that of the scoring, with its gaps.
    Realigner(const MatrixAdjuster& adjuster, double lambda, Letters query);

    [[nodiscard]] CorrectedAlignments align(const PairSearch& pair, int min_effective_score) const;

private:
    struct Window;

    [[nodiscard]] bool nearly_identical(const PairSearch& pair, const Window& window) const;
    void realign(const PairSearch& pair, Window window, int min_score, CorrectedAlignments& results) const;

    MatrixAdjuster adjuster_;
    double identical_score_;  // The least for each letter of an alignment that counts as nearly identical.
    int max_drop_;            // On the finer scale.
    bool query_is_frame_;
    ResidueCounts query_counts_;  // Unless it is a frame.
};

}  // namespace strandline
