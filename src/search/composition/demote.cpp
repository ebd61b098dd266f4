#include "search/composition/demote.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "align/tally.hpp"
#include "scoring/karlin.hpp"
#include "scoring/residue_counts.hpp"
#include "scoring/statistics.hpp"

namespace strandline {
namespace {

// These were chosen on SCOP domains and on reversed proteins. tools/scripts/demote_constants.py repeats the
// correction, and judges them beside other values.
constexpr double kDemotePseudocounts = 20;
constexpr double kStrongBias = 0.8;       // A ratio of lambdas.
constexpr double kIdentityWeight = 0.75;  // The aligner has sought identities out, so they prove less.

// Lambda for the stretches' own compositions says what a point of score is worth between them. Strong bias
// mostly comes with repeats, which raise chance scores further than their composition does.
double share_of_score(double lambda_ratio) {
    const double ratio = std::min(1.0, lambda_ratio);
    return ratio * std::min(1.0, ratio / kStrongBias);
}

// In nats: how unlikely so many identities are if the stretches' letters meet at random.
double identity_evidence(const Tally& aligned, const Frequencies& query, const Frequencies& subject) {
    const double chance = std::inner_product(query.begin(), query.end(), subject.begin(), 0.0);
    const double share = static_cast<double>(aligned.identities) / aligned.pairs;
    if (share <= chance || chance == 0) return 0;
    const double of_others = share < 1 ? (1 - share) * std::log((1 - share) / (1 - chance)) : 0;
    return aligned.pairs * (share * std::log(share / chance) + of_others);
}

}  // namespace

Demoter::Demoter(const ScoreMatrix& matrix)
    : background_lambda_(ungapped_lambda(score_distribution(matrix, kBackground, kBackground))) {}

double Demoter::effective_score(const Alignment& alignment, const PairSearch& pair) const {
    const Profile query = pair.query.part(alignment.query);
    const std::vector<Letter> subject = read_letters(*pair.subject, alignment.subject);
    const Tally aligned = tally(alignment, query, subject, pair.gaps);
    if (is_copy(aligned.identities, pair)) return alignment.score;

    const ResidueCounts in_query(query.letters()), in_subject(subject);
    // Rescaling alone would take everything from two collagens, however alike.
    const double evidence = identity_evidence(aligned, in_query.frequencies(), in_subject.frequencies());
    const double by_identity = kIdentityWeight * evidence / query.statistics()->lambda - aligned.gap_costs;
    if (by_identity >= alignment.score) return alignment.score;
    const double lambda =
        ungapped_lambda(score_distribution(*query.matrix(), in_query.frequencies(kDemotePseudocounts),
                                           in_subject.frequencies(kDemotePseudocounts)));
    const double rescaled = alignment.score * share_of_score(lambda / background_lambda_);
    return std::clamp<double>(by_identity, rescaled, alignment.score);
}

}  // namespace strandline
