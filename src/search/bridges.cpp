#include "search/bridges.hpp"

#include <algorithm>
#include <vector>

#include "align/score_limit.hpp"

namespace strandline {
namespace {

struct Column {
    std::uint32_t query, subject;  // The letters before it.
    int score;                     // A gap's first column pays for opening it.
    Edit edit;
    bool is_blank;  // A gap, or a letter that stands for any.
};

using Columns = std::span<const Column>;

std::vector<Column> columns_of(const Alignment& whole, const PairSearch& pair) {
    const std::vector<Letter> subject = read_letters(*pair.subject, whole.subject);
    const Letter any = pair.query.alphabet() == Alphabet::protein ? kAnyResidue : kAnyBase;
    std::vector<Column> columns;
    std::uint32_t i = whole.query.begin, j = whole.subject.begin;
    for (const auto [edit, length] : whole.path)
        for (std::uint32_t step = 0; step < length; ++step) {
            if (edit == Edit::pair) {
                const Letter letter = subject[j - whole.subject.begin];
                columns.push_back(
                    {i, j, pair.query.row(i)[letter], edit, letter == any || pair.query.letters()[i] == any});
            } else {
                columns.push_back({i, j, step == 0 ? -pair.gaps.first() : -pair.gaps.extend, edit, true});
            }
            i += edit != Edit::subject_only;
            j += edit != Edit::query_only;
        }
    return columns;
}

struct Stretch {
    Columns columns;
    std::int64_t sum = 0;
};

// The first stretch with the highest sum of what `value` gives for its columns.
template <class Value>
Stretch best_stretch(Columns columns, Value value) {
    Stretch best;
    std::int64_t sum = 0;
    for (std::size_t begin = 0, i = 0; i < columns.size(); ++i) {
        if (sum <= 0) begin = i;
        sum = std::max<std::int64_t>(sum, 0) + value(columns[i]);
        if (sum > best.sum) best = {columns.subspan(begin, i + 1 - begin), sum};
    }
    return best;
}

// Empty if there is none.
Columns bridge_in(Columns columns, BridgeRule rule) {
    const Stretch run = best_stretch(
        columns, [&](const Column& column) { return column.is_blank ? 1 : -std::ssize(columns); });
    if (run.sum >= kShortestBridge) return run.columns;
    const Stretch drop = best_stretch(columns, [](const Column& column) { return -column.score; });
    return drop.sum > rule.max_drop ? drop.columns : Columns();
}

Alignment alignment_of(const Stretch& stretch) {
    const Column &first = stretch.columns.front(), &last = stretch.columns.back();
    Alignment part{
        checked_score(stretch.sum), {first.query, last.query + 1}, {first.subject, last.subject + 1}, {}};
    for (const Column& column : stretch.columns) append(part.path, column.edit);
    return part;
}

}  // namespace

void offer_parts(const Alignment& whole, const PairSearch& pair, BridgeRule rule,
                 const std::function<bool(Alignment)>& offer) {
    const std::vector<Column> all = columns_of(whole, pair);
    std::vector<Columns> waiting;
    const auto keep_sides = [&](Columns outer, Columns inner) {
        if (inner.empty()) return;
        waiting.emplace_back(outer.begin(), inner.begin());
        waiting.emplace_back(inner.end(), outer.end());
    };
    keep_sides(all, bridge_in(all, rule));
    while (!waiting.empty()) {
        const Columns side = waiting.back();
        waiting.pop_back();
        const Stretch best = best_stretch(side, [](const Column& column) { return column.score; });
        if (best.sum < std::max(rule.min_score, 1)) continue;
        keep_sides(side, best.columns);
        if (!offer(alignment_of(best))) keep_sides(best.columns, bridge_in(best.columns, rule));
    }
}

}  // namespace strandline
