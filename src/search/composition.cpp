#include "search/composition.hpp"

#include <algorithm>

namespace strandline {

double realignment_evalue(double evalue) { return evalue; }

struct CompositionCorrector::State {};

CompositionCorrector::CompositionCorrector(CompositionMode, const Scoring&, Letters) {}

CompositionCorrector::~CompositionCorrector() = default;

CorrectedAlignments CompositionCorrector::align(const PairSearch& pair, int) const {
    PairAlignments found = local_alignments(pair);
    CorrectedAlignments result{.alignments = {}, .capped = found.capped};
    for (Alignment& alignment : found.alignments) {
        const int score = alignment.score;
        result.alignments.push_back({std::move(alignment), static_cast<double>(score), Correction::none});
    }
    return result;
}

}  // namespace strandline
