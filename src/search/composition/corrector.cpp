#include "search/composition/corrector.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "align/tally.hpp"
#include "scoring/statistics.hpp"
#include "search/composition/demote.hpp"
#include "search/composition/realign.hpp"

namespace strandline {
namespace {

CorrectedAlignment demoted(Alignment alignment, double score) {
    const Correction correction = score < alignment.score ? Correction::rescaled : Correction::none;
    return {std::move(alignment), score, correction};
}

}  // namespace

// BLAST's factor.
double realignment_evalue(double evalue) { return 5 * evalue; }

// At most one is set. Without statistics there is no significance to correct.
struct CompositionCorrector::State {
    std::optional<Demoter> demoter;
    std::optional<Realigner> realigner;
};

CompositionCorrector::CompositionCorrector(CompositionMode mode, const Scoring& scoring, double drop_bits)
    : state_(std::make_unique<State>()) {
    if (mode == CompositionMode::none || scoring.matrix.alphabet != Alphabet::protein) return;
    const std::optional<Statistics> statistics = find_statistics(scoring);
    if (!statistics) return;
    if (mode == CompositionMode::demote)
        state_->demoter.emplace(scoring.matrix);
    else if (const std::optional<MatrixAdjuster> adjuster = MatrixAdjuster::create(scoring))
        state_->realigner.emplace(*adjuster, statistics->lambda, drop_bits);
}

CompositionCorrector::~CompositionCorrector() = default;

std::vector<CorrectedAlignments> CompositionCorrector::align(const PairBatch& pairs, const Aligner& aligner,
                                                             const AlignResources& resources) const {
    if (state_->realigner) return state_->realigner->align(pairs, aligner, resources);
    std::vector<PairAlignments> found = aligner.align(pairs.searches, resources);
    std::vector<CorrectedAlignments> results(found.size());
    resources.pool.for_each_of_many(found.size(), [&](std::size_t i) {
        PairAlignments exact = std::move(found[i]);
        results[i].capped = exact.capped;
        for (Alignment& alignment : exact.alignments) {
            const bool is_known = results[i].alignments.empty() && !pairs.first_scores.empty() &&
                                  !std::isnan(pairs.first_scores[i]);
            const double score =
                is_known ? pairs.first_scores[i] : effective_score(alignment, pairs.searches[i]);
            results[i].alignments.push_back(demoted(std::move(alignment), score));
        }
    });
    return results;
}

CorrectedAlignment CompositionCorrector::correct_part(Alignment part, const CorrectedAlignment& whole,
                                                      const PairSearch& pair) const {
    if (!state_->realigner) {
        const double score = effective_score(part, pair);
        return demoted(std::move(part), score);
    }
    // The pair's matrix is gone, so the part loses the share of its score that the whole lost.
    const double standard = std::max<std::int64_t>(tally(whole.alignment, pair).score(), 1);
    const double score = part.score * std::min(1.0, whole.effective_score / standard);
    part.score = static_cast<int>(std::lround(score));
    return {std::move(part), score, whole.correction};
}

double CompositionCorrector::effective_score(const Alignment& alignment, const PairSearch& pair) const {
    return state_->demoter ? state_->demoter->effective_score(alignment, pair) : alignment.score;
}

}  // namespace strandline
