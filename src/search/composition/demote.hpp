// Composition mode 1: keeps an alignment, and lowers its score by as much as its composition explains.
#pragma once
#include "align/local_alignments.hpp"

namespace strandline {

class Demoter {
public:
    // `lambda` is that of the scoring, with its gaps.
    Demoter(const ScoreMatrix& matrix, double lambda);

    // From 0 to the alignment's own score. It reads the aligned letters only.
    [[nodiscard]] double effective_score(const Alignment& alignment, const PairSearch& pair) const;

private:
    double gapped_lambda_;
    double background_lambda_;  // Without gaps.
};

}  // namespace strandline
