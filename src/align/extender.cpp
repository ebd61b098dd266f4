#include "align/extender.hpp"

#include <algorithm>
#include <utility>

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
        is_taken_left = [&](Anchor offset) {
            return is_taken({anchor.query - offset.query, anchor.subject - offset.subject});
        };
        is_taken_right = [&](Anchor offset) {
            return is_taken({anchor.query + offset.query, anchor.subject + offset.subject});
        };
    }
    band_.drop = drop;
    band_.query.aim(query_source, query_at, true);
    band_.subject.aim(subject, subject_at, true);
    const std::int64_t wanted = enough == 0 ? kNeverEnough : enough - anchor_score;
    // Under linear gap costs, megablast takes the earliest of equally good starts.
    band_.takes_ties = band_.gaps.open == 0;
    HalfExtension left = extend_one_way(wanted, is_taken_left);
    band_.takes_ties = false;
    band_.query.aim(query_source, query_at + 1, false);
    band_.subject.aim(subject, subject_at + 1, false);
    const HalfExtension right = extend_one_way(wanted - left.score, is_taken_right);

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

Extender::HalfExtension Extender::extend_one_way(std::int64_t enough, const IsTaken& is_taken) {
    HalfExtension half;
    for (bool goes_on = true; goes_on;) {
        if (band_.match > 0) take_matches(half);
        if (half.score >= enough) break;
        const ExtensionPart part =
            next_part(half, std::min<std::int64_t>(enough - half.score, kMaxScore), is_taken);
        if (band_.traced) trace_back(part, half);
        half.score += part.score;
        half.query += part.rows;
        half.subject += part.columns;
        goes_on = part.goes_on;
    }
    return half;
}

// A part can be long, so one that may join another alignment is first run a short way, to see where it leads.
ExtensionPart Extender::next_part(const HalfExtension& half, int enough, const IsTaken& is_taken) {
    constexpr int kFirstLookInDrops = 2, kGrowth = 8;
    for (std::int64_t look = is_taken ? kFirstLookInDrops * band_.drop + 1 : enough;; look *= kGrowth) {
        band_.enough = std::min<std::int64_t>(look, enough);
        ExtensionPart part{half.query, half.subject};
        compute_part(band_, part);
        cells_ += part.cells;
        const bool has_joined = is_taken && is_taken({half.query + part.rows, half.subject + part.columns});
        if (has_joined) {
            part.goes_on = false;
            return part;
        }
        if (look < enough && part.score >= look) continue;
        const bool has_dear_gap = part.leap > 0 && 4 * band_.gaps.of(part.leap) > 3 * band_.drop;
        return has_dear_gap ? realigned(part, enough) : part;
    }
}

// A gap that costs a little more than the drop is still crossed, but in pieces, between which chance matches
// keep the score alive. A wider band finds the best way to the same end, and does not look beyond it.
ExtensionPart Extender::realigned(const ExtensionPart& part, int enough) {
    ExtensionPart again{part.query_start, part.subject_start, part.rows, part.columns};
    const int drop = std::exchange(band_.drop, band_.drop + band_.drop / 2);
    band_.enough = enough;
    compute_part(band_, again);
    band_.drop = drop;
    cells_ += again.cells;
    again.goes_on = part.goes_on || (again.goes_on && again.rows < part.rows);
    return again;
}

// Taking the matches that follow a point on the path never loses, since no pair scores more.
void Extender::take_matches(HalfExtension& half) {
    for (std::uint32_t matches = 1; matches > 0;) {
        matches = common_prefix(band_.query.reach(std::size_t{half.query} + 1).subspan(half.query),
                                band_.subject.reach(std::size_t{half.subject} + 1).subspan(half.subject));
        half.score += std::int64_t{matches} * band_.match;
        half.query += matches;
        half.subject += matches;
        cells_ += matches;
        if (band_.traced) append(half.path, Edit::pair, matches);
    }
}

void Extender::trace_back(const ExtensionPart& part, HalfExtension& half) const {
    std::vector<EditRun> inward;
    std::uint32_t row = part.rows, column = part.columns;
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
    for (auto run = inward.rbegin(); run != inward.rend(); ++run) append(half.path, run->edit, run->length);
}

}  // namespace strandline
