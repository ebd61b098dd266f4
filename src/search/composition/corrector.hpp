// Corrections for proteins of biased composition.
#pragma once
#include <memory>
#include <vector>

#include "align/local_alignments.hpp"
#include "search/options.hpp"
#include "search/result.hpp"

namespace strandline {

struct CorrectedAlignment {
    Alignment alignment;     // Its score is the raw score to report.
    double effective_score;  // The score from which bits and E-value follow.
    Correction correction;
};

struct CorrectedAlignments {
    std::vector<CorrectedAlignment> alignments;
    bool capped = false;
};

// Mode 2 realigns every pair whose unadjusted E-value is at most this, given the search's limit.
[[nodiscard]] double realignment_evalue(double evalue);

// Aligns and corrects the pairs of one query strand. May be used from several threads.
class CompositionCorrector {
public:
    CompositionCorrector(CompositionMode mode, const Scoring& scoring, Letters query);
    ~CompositionCorrector();

    // `pair` is the uncorrected search. Its min_score is that of the search's E-value in modes 0 and 1, and
    // of realignment_evalue in mode 2. Results below `min_effective_score` may be left out.
    // In modes 0 and 1 the alignments are exact, and no effective score is above the raw one.
    [[nodiscard]] CorrectedAlignments align(const PairSearch& pair, int min_effective_score) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace strandline
