#include "search/profile_scores.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace strandline {
namespace {

// The sum makes a raw E-value of up to 1 at most so many times lower. Above that the gain tapers off, which
// keeps the candidates of a lax limit few.
constexpr double kMostGain = 30;

// 0 at `none`, 1 at `full`, and level beyond them.
double ramp(double value, double none, double full) {
    return std::clamp((value - none) / (full - none), 0.0, 1.0);
}

// Ends `room` at an interval that lies beside `own`. False if the two overlap.
bool keep_apart(Interval& room, Interval own, Interval other) {
    if (other.end <= own.begin) room.begin = std::max(room.begin, other.end);
    if (other.begin >= own.end) room.end = std::min(room.end, other.begin);
    return other.end <= own.begin || other.begin >= own.end;
}

// Around an alignment, but clear of better ones, whose odds it must not borrow. Empty if it overlaps one.
std::optional<Region> room_of(const Alignment& own, std::span<const CorrectedAlignment> better,
                              const PairSearch& pair) {
    Region room{{0, pair.query.length()}, {0, pair.subject->length()}};
    for (const CorrectedAlignment& other : better)
        if (!keep_apart(room.subject, own.subject, other.alignment.subject) &&
            !keep_apart(room.query, own.query, other.alignment.query))
            return std::nullopt;
    return room;
}

}  // namespace

double best_profile_evalue(double raw_evalue) {
    return raw_evalue / kMostGain * std::clamp<double>(raw_evalue, 1, kMostGain);
}

double worst_raw_evalue(double profile_evalue) {
    constexpr double kRoundingMargin = 1 + 1e-9;
    const double gained = profile_evalue * kMostGain;
    return std::max(profile_evalue, std::min(gained, std::sqrt(gained))) * kRoundingMargin;
}

void weigh_by_sums(std::span<CorrectedAlignment> alignments, const PairSearch& pair, const PathSum& sums,
                   const QueryStatistics& of_query) {
    // A strong alignment needs no sum. Nor is one trusted where bias has cost much of the score.
    constexpr double kWeakBits = 60, kStrongBits = 100, kBiasedShare = 0.5, kUnbiasedShare = 0.7;
    // The sum alone favours unrelated proteins of a like structure more than this mixture does.
    constexpr double kWeightOfSum = 0.7;
    // Chance passes a sum x about kSumK / x times for each starting place.
    constexpr double kSumK = 1.6;
    const Statistics& statistics = *pair.query.statistics();
    const double log_k = std::log(statistics.k);
    for (std::size_t i = 0; i < alignments.size(); ++i) {
        const Alignment& alignment = alignments[i].alignment;
        double& score = alignments[i].effective_score;
        const double weight = kWeightOfSum * ramp(of_query.bits(alignment.score), kStrongBits, kWeakBits) *
                              ramp(score / alignment.score, kBiasedShare, kUnbiasedShare);
        if (weight == 0) continue;
        const std::optional<Region> room = room_of(alignment, alignments.first(i), pair);
        if (!room) continue;
        // The score that is as unlikely as the sum.
        const double of_sum =
            (sums.log_odds(alignment, *pair.subject, *room) + log_k - std::log(kSumK)) / statistics.lambda;
        score = std::lerp(score,
                          std::clamp(of_sum, 0.0, alignment.score + std::log(kMostGain) / statistics.lambda),
                          weight);
    }
}

}  // namespace strandline
