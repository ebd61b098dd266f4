#include "search/composition/xdrop.hpp"

#include <algorithm>
#include <functional>
#include <limits>

namespace strandline {
namespace {

// Between two columns of an alignment: after so many letters of each sequence.
struct Point {
    std::uint32_t query = 0, subject = 0;
};

struct Parts {
    struct Part {
        std::int64_t score = 0;
        Point anchor;  // Just before the middle pair of its best stretch without gaps.
    };
    std::vector<Part> parts;
    bool cut = false;
};

// Cuts an alignment wherever its score has fallen too far. Parts of less than half that drop are left out.
Parts find_parts(const Alignment& alignment, const DropRule& rule) {
    Parts found;
    Parts::Part part;
    Point at{alignment.query.begin, alignment.subject.begin};
    std::int64_t score = 0, gain = 0, best_gain = 0;
    std::uint32_t gain_length = 0;
    const auto end_part = [&] {
        if (part.score >= rule.max_drop / 2) found.parts.push_back(part);
        part.score = score = best_gain = 0;
    };
    const auto add = [&](std::int64_t change) {
        score += change;
        part.score = std::max(part.score, score);
        if (score >= 0 && part.score - score <= rule.max_drop) return;
        found.cut = true;
        end_part();
    };
    for (const auto [edit, length] : alignment.path) {
        if (edit != Edit::pair) {
            (edit == Edit::query_only ? at.query : at.subject) += length;
            add(-rule.gaps.open - std::int64_t{length} * rule.gaps.extend);
            gain = 0;
            continue;
        }
        for (std::uint32_t k = 0; k < length; ++k) {
            const int change = rule.query.row(at.query++)[rule.subject[at.subject++]];
            if (gain <= 0 || score == 0) gain = gain_length = 0;
            gain += change;
            ++gain_length;
            if (gain > best_gain) {
                best_gain = gain;
                part.anchor = {at.query - 1 - gain_length / 2, at.subject - 1 - gain_length / 2};
            }
            add(change);
        }
    }
    end_part();
    return found;
}

// The best alignment that leaves a point in one direction, by the affine-gap recurrence over the cells that
// are within the drop of the best score so far.
class Extension {
public:
    Extension(const DropRule& rule, Point from, bool forwards)
        : rule_(rule),
          from_(from),
          forwards_(forwards),
          last_{forwards ? rule.query.length() - from.query : from.query,
                forwards ? static_cast<std::uint32_t>(rule.subject.size()) - from.subject : from.subject} {
        Interval live{0, 0};
        for (std::uint32_t row = 0; row <= last_.query && (row == 0 || !live.empty()); ++row)
            live = fill_row(row, live);
    }

    [[nodiscard]] int score() const { return best_; }
    [[nodiscard]] Point reach() const { return end_; }

    // From the far end back to the point.
    [[nodiscard]] std::vector<EditRun> path() const {
        std::vector<EditRun> path;
        Edit edit = Edit::pair;
        bool in_gap = false;
        for (Point at = end_; at.query > 0 || at.subject > 0;) {
            if (!in_gap)
                edit = step_at(at) & kCameAcross ? Edit::subject_only
                       : step_at(at) & kCameDown ? Edit::query_only
                                                 : Edit::pair;
            append(path, edit, 1);
            at.query -= edit != Edit::subject_only;
            at.subject -= edit != Edit::query_only;
            in_gap = edit != Edit::pair &&
                     (step_at(at) & (edit == Edit::query_only ? kGoesOnDown : kGoesOnAcross));
        }
        return path;
    }

private:
    // A step says whether a gap gave its cell the best score, and whether the gaps that leave it came from
    // before.
    static constexpr std::uint8_t kCameDown = 1, kCameAcross = 2, kGoesOnDown = 4, kGoesOnAcross = 8;
    static constexpr int kDead = std::numeric_limits<int>::min() / 2;

    struct Column {
        int score = kDead, down = kDead;  // Of the cell in the last row, and of a gap into the next row.
        Letter next_letter = 0;
    };

    [[nodiscard]] std::uint8_t step_at(Point at) const { return steps_[row_origins_[at.query] + at.subject]; }

    // Takes the columns that are alive in the row before, and returns those of this row.
    Interval fill_row(std::uint32_t row, Interval above) {
        const int max_drop = rule_.max_drop;
        // Any dearer gap is as dead, but could overflow.
        const int first = std::min(rule_.gaps.first(), max_drop + 1),
                  extend = std::min(rule_.gaps.extend, max_drop + 1);
        // No gap that is longer than this stays alive.
        const std::uint32_t end = std::min(above.end + max_drop / extend + 1, last_.subject) + 1;
        make_room(above.begin, end);
        const std::int32_t* scores =
            row == 0 ? rule_.query.matrix->rows[0].data()
                     : rule_.query.row(forwards_ ? from_.query + row - 1 : from_.query - row).data();
        // Through plain pointers, because a store of a byte would make the compiler load the members again.
        Column* const columns = columns_.data();
        std::uint8_t* step = steps_.data() + steps_used_;
        int pair = row == 0 ? 0 : kDead, across = kDead, best = best_;
        std::uint32_t j = above.begin;
        for (; j < end && (j <= above.end || best - across <= max_drop); ++j) {
            Column& column = columns[j];
            const int down = column.down, ungapped = std::max(pair, down), score = std::max(ungapped, across);
            *step++ = (down > pair) * kCameDown + (across > ungapped) * kCameAcross +
                      (down - extend > score - first) * kGoesOnDown +
                      (across - extend > score - first) * kGoesOnAcross;
            if (score > best) {
                best = score;
                end_ = {row, j};
            }
            pair = column.score + scores[column.next_letter];
            across = std::max(across - extend, ungapped - first);
            column.score = best - score <= max_drop ? score : kDead;
            column.down = std::max(down - extend, score - first);
        }
        best_ = best;
        row_origins_.push_back(steps_used_ - above.begin);
        steps_used_ += j - above.begin;
        return alive_among({above.begin, j});
    }

    void make_room(std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t j = columns_.size(); j < end; ++j)
            columns_.push_back(
                {.next_letter = j == last_.subject
                                    ? Letter{0}
                                    : rule_.subject[forwards_ ? from_.subject + j : from_.subject - j - 1]});
        if (const std::size_t needed = steps_used_ + end - begin; needed > steps_.size())
            steps_.resize(2 * needed);
    }

    // Also clears the gaps of the columns that it gives up.
    Interval alive_among(Interval filled) {
        while (!filled.empty() && columns_[filled.begin].score == kDead)
            columns_[filled.begin++].down = kDead;
        while (!filled.empty() && columns_[filled.end - 1].score == kDead)
            columns_[--filled.end].down = kDead;
        return filled;
    }

    const DropRule& rule_;
    Point from_;
    bool forwards_;
    Point last_, end_;  // Counted from from_.
    int best_ = 0;
    std::vector<Column> columns_;
    std::vector<std::uint8_t> steps_;
    std::size_t steps_used_ = 0;
    std::vector<std::size_t> row_origins_;  // Where each row's column 0 would lie in steps_.
};

// The pair after the anchor is always aligned, so that the gaps of the two sides cannot meet.
Alignment extended(Point anchor, const DropRule& rule) {
    const Point next{anchor.query + 1, anchor.subject + 1};
    const Extension before(rule, anchor, false), after(rule, next, true);
    Alignment alignment{
        before.score() + rule.query.row(anchor.query)[rule.subject[anchor.subject]] + after.score(),
        {anchor.query - before.reach().query, next.query + after.reach().query},
        {anchor.subject - before.reach().subject, next.subject + after.reach().subject},
        before.path()};
    append(alignment.path, Edit::pair, 1);
    const std::vector<EditRun> rest = after.path();
    for (auto run = rest.rbegin(); run != rest.rend(); ++run) append(alignment.path, run->edit, run->length);
    return alignment;
}

bool hides(const Alignment& better, const Alignment& other) {
    return better.box().contains(other.box()) ||
           (better.query.begin == other.query.begin && better.subject.begin == other.subject.begin) ||
           (better.query.end == other.query.end && better.subject.end == other.subject.end);
}

void add_extensions(std::vector<Parts::Part> parts, const DropRule& rule, std::vector<Alignment>& results) {
    std::ranges::stable_sort(parts, std::greater(), &Parts::Part::score);
    const std::size_t first = results.size();
    for (const Parts::Part& part : parts) {
        const Point at = part.anchor;
        const Alignment anchor{0, {at.query, at.query}, {at.subject, at.subject}, {}};
        if (std::none_of(results.begin() + first, results.end(),
                         [&](const Alignment& done) { return hides(done, anchor); }))
            results.push_back(extended(at, rule));
    }
}

}  // namespace

std::vector<Alignment> within_drop(std::vector<Alignment> alignments, const DropRule& rule) {
    std::vector<Alignment> results;
    bool changed = false;
    for (Alignment& alignment : alignments) {
        Parts found = find_parts(alignment, rule);
        changed |= found.cut;
        if (found.cut)
            add_extensions(std::move(found.parts), rule, results);
        else
            results.push_back(std::move(alignment));
    }
    if (!changed) return results;
    std::ranges::stable_sort(results, std::greater(), &Alignment::score);
    std::vector<Alignment> distinct;
    for (Alignment& alignment : results)
        if (std::ranges::none_of(distinct, [&](const Alignment& better) { return hides(better, alignment); }))
            distinct.push_back(std::move(alignment));
    return distinct;
}

}  // namespace strandline
