// Corrections for proteins of biased composition.
#pragma once
#include <memory>
#include <vector>

#include "align/aligner.hpp"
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

// Uncorrected searches. Their min_score is that of the search's E-value or, under adjust_matrix, of
// realignment_evalue.
struct PairBatch {
    std::vector<PairSearch> searches;
    // For each, the lowest whole score that is reported. Results a point or more below it may be left out.
    std::vector<int> least_scores;
    // Empty, or for each the effective score of its first alignment. It is NaN until least_rival notes it.
    std::vector<double> first_scores = {};
};

// adjust_matrix realigns every pair whose unadjusted E-value is at most this, given the search's limit.
[[nodiscard]] double realignment_evalue(double evalue);

// Aligns and corrects pairs of any queries. May be used from several threads.
class CompositionCorrector {
public:
    // Only adjust_matrix has an X-drop.
    CompositionCorrector(CompositionMode mode, const Scoring& scoring,
                         double drop_bits = kProteinDrops.final);
    ~CompositionCorrector();

    // One result for each pair. But for adjust_matrix, the alignments are the aligner's own, and no effective
    // score is above the raw one.
    [[nodiscard]] std::vector<CorrectedAlignments> align(const PairBatch& pairs, const Aligner& aligner,
                                                         const AlignResources& resources) const;

    // That which align() gives one of the aligner's alignments, but for adjust_matrix.
    [[nodiscard]] double effective_score(const Alignment& alignment, const PairSearch& pair) const;

    // `part` is a stretch of `whole`, scored by the pair's own profile.
    [[nodiscard]] CorrectedAlignment correct_part(Alignment part, const CorrectedAlignment& whole,
                                                  const PairSearch& pair) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace strandline
