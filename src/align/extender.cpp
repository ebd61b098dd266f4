#include "align/extender.hpp"

#include <algorithm>

#include "align/score_limit.hpp"
#include "sequence/equal_bases.hpp"

namespace strandline {
namespace {

constexpr std::int64_t kNeverEnough = 1LL << 62;

}  // namespace

Extender::Extender(const ScoreMatrix& matrix, GapCosts gaps, Paths paths, int uniform_match) {
    band_.matrix = &matrix;
    const auto [lowest, highest] = extremes_of(matrix.rows);
    band_.widest_score = std::max(-lowest, highest);
    band_.gaps = gaps;
    band_.match = uniform_match;
    set_paths(paths);
}

Alignment Extender::extend_from(Letters query, const LetterSource& subject, Anchor anchor, int drop,
                                int enough, const IsTaken& is_taken) {
    const auto [query_at, subject_at] = anchor;
    const LettersInMemory query_source(query);
    Letter letter = 0;
    subject.read({subject_at, subject_at + 1}, &letter);
    const int anchor_score = band_.matrix->rows[query[query_at]][letter];
    IsTaken is_taken_left, is_taken_right;
    if (is_taken) {
        is_taken_left = [&](Anchor arm) {
            return is_taken({anchor.query - arm.query, anchor.subject - arm.subject});
        };
        is_taken_right = [&](Anchor arm) {
            return is_taken({anchor.query + arm.query, anchor.subject + arm.subject});
        };
    }
    band_.drop = drop;
    band_.query.aim(query_source, query_at, true);
    band_.subject.aim(subject, subject_at, true);
    const std::int64_t wanted = enough == 0 ? kNeverEnough : enough - anchor_score;
    // Under linear gap costs, megablast takes the earliest of equally good starts.
    band_.takes_ties = band_.gaps.open == 0;
    Arm left = grow_arm(wanted, is_taken_left);
    band_.takes_ties = false;
    band_.query.aim(query_source, query_at + 1, false);
    band_.subject.aim(subject, subject_at + 1, false);
    const Arm right = grow_arm(wanted - left.score, is_taken_right);

    if (band_.traced) {
        std::ranges::reverse(left.path);
        append(left.path, Edit::pair, 1);
        for (const EditRun run : right.path) append(left.path, run.edit, run.length);
    }
    return {checked_score(left.score + anchor_score + right.score),
            {query_at - left.query, query_at + 1 + right.query},
            {subject_at - left.subject, subject_at + 1 + right.subject},
            std::move(left.path)};
}

Extender::Arm Extender::grow_arm(std::int64_t enough, const IsTaken& is_taken) {
    Arm arm;
    for (bool goes_on = true; goes_on;) {
        if (band_.match > 0) slide(arm);
        if (arm.score >= enough) break;
        const Leg leg = next_leg(arm, std::min<std::int64_t>(enough - arm.score, kMaxScore), is_taken);
        if (band_.traced) trace_back(leg, arm);
        arm.score += leg.score;
        arm.query += leg.rows;
        arm.subject += leg.columns;
        goes_on = leg.goes_on;
    }
    return arm;
}

// A leg can be long, so one that may join another alignment is first run a short way, to see where it leads.
Leg Extender::next_leg(const Arm& arm, int enough, const IsTaken& is_taken) {
    constexpr int kFirstLookInDrops = 2, kGrowth = 8;
    for (std::int64_t look = is_taken ? kFirstLookInDrops * band_.drop + 1 : enough;; look *= kGrowth) {
        band_.enough = std::min<std::int64_t>(look, enough);
        Leg leg{arm.query, arm.subject};
        run_leg(band_, leg);
        cells_ += leg.cells;
        const bool has_joined = is_taken && is_taken({arm.query + leg.rows, arm.subject + leg.columns});
        if (has_joined) leg.goes_on = false;
        if (has_joined || look >= enough || leg.score < look) return leg;
    }
}

// Taking the matches that follow a point on the path never loses, since no pair scores more.
void Extender::slide(Arm& arm) {
    for (std::uint32_t matches = 1; matches > 0;) {
        matches = common_prefix(band_.query.reach(std::size_t{arm.query} + 1).subspan(arm.query),
                                band_.subject.reach(std::size_t{arm.subject} + 1).subspan(arm.subject));
        arm.score += std::int64_t{matches} * band_.match;
        arm.query += matches;
        arm.subject += matches;
        cells_ += matches;
        if (band_.traced) append(arm.path, Edit::pair, matches);
    }
}

void Extender::trace_back(const Leg& leg, Arm& arm) const {
    std::vector<EditRun> inward;
    std::uint32_t row = leg.rows, column = leg.columns;
    const auto is = [&](TraceBit bit) {
        return (band_.trace[band_.trace_rows[row - 1] + column] & bit) != 0;
    };
    while (row > 0) {
        if (is(kFromPair)) {
            append(inward, Edit::pair, 1);
            --row;
            --column;
        } else if (is(kFromAbove)) {
            for (bool extends = true; extends && row > 0; --row) {
                extends = is(kAboveExtends);
                append(inward, Edit::query_only, 1);
            }
        } else {
            do {
                append(inward, Edit::subject_only, 1);
                --column;
            } while (is(kLeftExtends));
        }
    }
    append(inward, Edit::subject_only, column);
    for (auto run = inward.rbegin(); run != inward.rend(); ++run) append(arm.path, run->edit, run->length);
}

}  // namespace strandline
