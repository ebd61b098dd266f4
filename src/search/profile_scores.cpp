#include "search/profile_scores.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "profile/knob.hpp"
#include "scoring/statistics.hpp"

namespace strandline {
namespace {

// The sum makes a raw E-value of up to 1 at most so many times lower. Above that the gain tapers off, which
// keeps the candidates of a lax limit few.
#define kMostGain KNOB(gain, 1000)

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

void weigh_by_sums(std::span<CorrectedAlignment> alignments, const PairSearch& pair, const PathSum& sums) {
    // A strong alignment needs no sum. Nor is one trusted where bias has cost much of the score.
    const double kWeakBits = 60, kStrongBits = 100, kBiasedShare = KNOB(biased, 0.5),
                 kUnbiasedShare = KNOB(unbiased, 0.7);
    // Gives chance sums the E-values of chance scores.
    const double kOffsetNats = KNOB(offset, 4.5);
    const Statistics& statistics = *pair.query.statistics();
    for (std::size_t i = 0; i < alignments.size(); ++i) {
        const Alignment& alignment = alignments[i].alignment;
        double& score = alignments[i].effective_score;
        const double bits =
            (statistics.lambda * alignment.score - std::log(statistics.k)) / std::numbers::ln2;
        const double weight =
            ramp(bits, kStrongBits, kWeakBits) * ramp(score / alignment.score, kBiasedShare, kUnbiasedShare);
        if (weight == 0) continue;
        const std::optional<Region> room = room_of(alignment, alignments.first(i), pair);
        if (!room) continue;
        double nats =
            sums.log_odds(alignment, *pair.subject, *room) - kOffsetNats + std::log(statistics.k / 0.041);
        nats = 15 + (nats - 15) * KNOB(slope, 1);
        nats += KNOB(len, 0) * std::log(pair.subject->length() / 150.0) +
                KNOB(qlen, 0) * std::log(pair.query.length() / 150.0);
        const double most = alignment.score + std::log(kMostGain) / statistics.lambda;
        score = std::lerp(score, std::clamp(nats / statistics.lambda, 0.0, most), weight * KNOB(weight, 1));
    }
}

}  // namespace strandline
