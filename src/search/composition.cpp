#include "search/composition.hpp"

#include <optional>

#include "scoring/statistics.hpp"
#include "search/composition_realign.hpp"

namespace strandline {

// BLAST's factor.
double realignment_evalue(double evalue) { return 5 * evalue; }

// At most one is set.
struct CompositionCorrector::State {
    std::optional<Realigner> realigner;
};

CompositionCorrector::CompositionCorrector(CompositionMode mode, const Scoring& scoring, Letters query) {
    if (mode == CompositionMode::none || scoring.matrix.alphabet != Alphabet::protein) return;
    const std::optional<Statistics> statistics = find_statistics(scoring);
    if (!statistics) return;
    state_ = std::make_unique<State>();
    if (mode == CompositionMode::adjust_matrix)
        if (const auto adjuster = MatrixAdjuster::create(scoring))
            state_->realigner.emplace(*adjuster, statistics->lambda, query);
}

CompositionCorrector::~CompositionCorrector() = default;

CorrectedAlignments CompositionCorrector::align(const PairSearch& pair, int min_effective_score) const {
    if (state_ && state_->realigner) return state_->realigner->align(pair, min_effective_score);
    PairAlignments found = local_alignments(pair);
    CorrectedAlignments result{.alignments = {}, .capped = found.capped};
    for (Alignment& alignment : found.alignments) {
        const int score = alignment.score;
        result.alignments.push_back({std::move(alignment), static_cast<double>(score), Correction::none});
    }
    return result;
}

}  // namespace strandline
