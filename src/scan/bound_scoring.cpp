#include "scan/bound_scoring.hpp"

#include <algorithm>

#include "scoring/profile.hpp"

namespace strandline {

Scoring like_profiles(GapCosts gaps) {
    Scoring scoring{{}, gaps};
    scoring.matrix.rows[0] = {kMaxProfileScore, -kMaxProfileScore};
    return scoring;
}

BoundScoring bound_scoring(const Scoring& scoring, int limit) {
    const std::size_t letters = letters_of(scoring.matrix.alphabet).size();
    const int best = std::max(1, extremes_of(scoring.matrix.rows).highest);

    BoundScoring bound;
    bound.divisor = (best - 1) / limit + 1;
    bound.best = bound.reduced(best);
    for (auto& row : bound.scores) row.fill(static_cast<std::int8_t>(-limit));
    for (std::size_t a = 0; a < letters; ++a) {
        for (std::size_t b = 0; b < letters; ++b) {
            const int score = scoring.matrix.rows[a][b];
            const int rounded_up = score > 0 ? bound.reduced(score) : score / bound.divisor;
            bound.scores[a][b] = static_cast<std::int8_t>(std::max(rounded_up, -limit));
        }
    }
    bound.gaps.extend = std::min(scoring.gaps.extend / bound.divisor, limit / 2);
    bound.gaps.open = std::min(scoring.gaps.first() / bound.divisor, limit) - bound.gaps.extend;
    return bound;
}

}  // namespace strandline
