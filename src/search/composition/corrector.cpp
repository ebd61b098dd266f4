#include "search/composition/corrector.hpp"

#include <optional>

#include "scoring/statistics.hpp"
#include "search/composition/demote.hpp"
#include "search/composition/realign.hpp"

namespace strandline {

// BLAST's factor.
double realignment_evalue(double evalue) { return 5 * evalue; }

// At most one is set. Without statistics there is no significance to correct.
struct CompositionCorrector::State {
    std::optional<Demoter> demoter;
    std::unique_ptr<Realigner> realigner;
};

CompositionCorrector::CompositionCorrector(CompositionMode mode, const Scoring& scoring, Letters query)
    : state_(std::make_unique<State>()) {
    if (mode == CompositionMode::none || scoring.matrix.alphabet != Alphabet::protein) return;
    const std::optional<Statistics> statistics = find_statistics(scoring);
    if (!statistics) return;
    if (mode == CompositionMode::demote)
        state_->demoter.emplace(scoring.matrix, statistics->lambda);
    else if (const std::optional<MatrixAdjuster> adjuster = MatrixAdjuster::create(scoring))
        state_->realigner = std::make_unique<Realigner>(*adjuster, statistics->lambda, query);
}

CompositionCorrector::~CompositionCorrector() = default;

CorrectedAlignments CompositionCorrector::align(const PairSearch& pair, int min_effective_score) const {
    if (state_->realigner) return state_->realigner->align(pair, min_effective_score);
    const std::optional<Demoter>& demoter = state_->demoter;
    PairAlignments found = local_alignments(pair);
    CorrectedAlignments results{{}, found.capped};
    for (Alignment& alignment : found.alignments) {
        const double score = demoter ? demoter->effective_score(alignment, pair) : alignment.score;
        const Correction correction = score < alignment.score ? Correction::rescaled : Correction::none;
        if (score >= min_effective_score)
            results.alignments.push_back({std::move(alignment), score, correction});
    }
    return results;
}

}  // namespace strandline
