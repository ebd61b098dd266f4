#include "search/composition/demote.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "align/tally.hpp"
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
    : pairs_(matrix, kStandardResidues),
      background_lambda_(ungapped_lambda(pairs_.distribution(kBackground, kBackground))) {
    for (int a = 0; a < kStandardResidues; ++a)
        for (int b = 0; b < kStandardResidues; ++b)
            odds_[a][b] = static_cast<float>(std::exp(background_lambda_ * matrix.rows[a][b]));
}

// The mean odds are below 1 only up to the stretches' own lambda, which is then above the background's.
bool Demoter::surely_unbiased(const Frequencies& query, const Frequencies& subject) const {
    constexpr double kRoundingMargin = 1e-4;
    std::array<float, kStandardResidues> by_subject_letter{};
    for (int a = 0; a < kStandardResidues; ++a)
        for (int b = 0; b < kStandardResidues; ++b)
            by_subject_letter[b] += static_cast<float>(query[a]) * odds_[a][b];
    return std::inner_product(subject.begin(), subject.end(), by_subject_letter.begin(), 0.0) <
           1 - kRoundingMargin;
}

// The pseudocounts of the query are rows of the matrix.
ScoreDistribution Demoter::distribution_by_position(const Profile& query, const Frequencies& subject) const {
    std::array<double, 2 * kMaxProfileScore + 1> weights{};
    const ScoreDistribution usual = pairs_.distribution(kBackground, subject);
    for (int score = usual.lowest; score <= usual.highest(); ++score)
        weights[std::clamp(score, -kMaxProfileScore, kMaxProfileScore) + kMaxProfileScore] +=
            kDemotePseudocounts * usual.chances[score - usual.lowest];
    for (const ScoreRow& row : query.distinct_rows())
        for (int b = 0; b < kStandardResidues; ++b) weights[row[b] + kMaxProfileScore] += subject[b];
    std::size_t begin = 0, end = weights.size();
    while (weights[begin] == 0) ++begin;
    while (weights[end - 1] == 0) --end;
    ScoreDistribution scores{static_cast<int>(begin) - kMaxProfileScore,
                             {&weights[begin], weights.data() + end}};
    for (double& chance : scores.chances) chance /= query.length() + kDemotePseudocounts;
    return scores;
}

double Demoter::effective_score(const Alignment& alignment, const PairSearch& pair) const {
    const Profile query = pair.query.part(alignment.query);
    std::vector<Letter> buffer;
    const Letters subject = view_letters(*pair.subject, alignment.subject, buffer);
    const Tally aligned = tally(alignment, query, subject, pair.gaps);
    if (is_copy(aligned.identities, pair)) return alignment.score;

    const ResidueCounts in_query(query.letters()), in_subject(subject);
    // Rescaling alone would take everything from two collagens, however alike.
    const double evidence = identity_evidence(aligned, in_query.frequencies(), in_subject.frequencies());
    const double by_identity = kIdentityWeight * evidence / query.statistics()->lambda - aligned.gap_costs;
    if (by_identity >= alignment.score) return alignment.score;
    const Frequencies of_query = in_query.frequencies(kDemotePseudocounts),
                      of_subject = in_subject.frequencies(kDemotePseudocounts);
    const bool has_matrix = query.matrix() != nullptr;
    if (has_matrix && surely_unbiased(of_query, of_subject)) return alignment.score;
    const double lambda = ungapped_lambda(has_matrix ? pairs_.distribution(of_query, of_subject)
                                                     : distribution_by_position(query, of_subject));
    const double rescaled = alignment.score * share_of_score(lambda / background_lambda_);
    return std::clamp<double>(by_identity, rescaled, alignment.score);
}

}  // namespace strandline
