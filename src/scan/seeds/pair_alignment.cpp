#include "scan/seeds/pair_alignment.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "align/masks.hpp"
#include "scan/seeds/pair_extension.hpp"
#include "scan/seeds/path_map.hpp"

namespace strandline::seeds {
namespace {

// The query positions of an alignment's pairs that lie inside a box, ascending.
std::vector<Interval> pairs_inside(const Alignment& alignment, Region box) {
    std::vector<Interval> positions;
    for_each_run(alignment, [&](Interval query, std::uint32_t subject_begin) {
        const std::int64_t shift = std::int64_t{query.begin} - subject_begin;
        const auto begin = std::max<std::int64_t>({query.begin, box.query.begin, box.subject.begin + shift}),
                   end = std::min<std::int64_t>({query.end, box.query.end, box.subject.end + shift});
        if (begin < end)
            positions.push_back({static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)});
    });
    return positions;
}

// The best stretch of an alignment that has no pair at the `taken` query positions, which are sorted.
Alignment best_without(const Alignment& whole, std::span<const Interval> taken, const PairSearch& pair) {
    const std::vector<Letter> subject = read_letters(*pair.subject, whole.subject);
    // A stretch starts and ends within runs of pairs.
    struct Point {
        std::size_t run = 0;
        std::uint32_t offset = 0, query = 0, subject = 0;
    };
    Point at{0, 0, whole.query.begin, whole.subject.begin}, start, first, last;
    std::int64_t score = 0, best = 0;
    for (; at.run < whole.path.size(); ++at.run) {
        const auto [edit, length] = whole.path[at.run];
        if (edit != Edit::pair) {
            score -= pair.gaps.open + std::int64_t{length} * pair.gaps.extend;
            (edit == Edit::query_only ? at.query : at.subject) += length;
            continue;
        }
        for (at.offset = 0; at.offset < length; ++at.offset, ++at.query, ++at.subject) {
            while (!taken.empty() && taken.front().end <= at.query) taken = taken.subspan(1);
            if (!taken.empty() && taken.front().begin <= at.query) {
                score = 0;
                continue;
            }
            if (score <= 0) start = at;
            score = std::max<std::int64_t>(score, 0) +
                    pair.query.row(at.query)[subject[at.subject - whole.subject.begin]];
            if (score > best) std::tie(best, first, last) = std::tuple(score, start, at);
        }
    }
    // The candidate's score bounds what is returned for it.
    if (best == 0 || best > whole.score) return {};
    Alignment part{static_cast<int>(best),
                   {first.query, last.query + 1},
                   {first.subject, last.subject + 1},
                   {whole.path.begin() + first.run, whole.path.begin() + last.run + 1}};
    part.path.back().length = last.offset + 1;
    part.path.front().length -= first.offset;
    return part;
}

std::vector<Alignment> trace_candidates(const PairSearch& pair, const ExtensionRules& rules) {
    constexpr std::size_t kShare = 64;
    std::vector<Alignment> alignments(pair.regions.size());
    const auto trace_share = [&](std::size_t share) {
        HitExtender extender(*pair.query.matrix(), pair.gaps, rules, Extender::Paths::traced);
        for (std::size_t i = share * kShare; i < std::min(alignments.size(), (share + 1) * kShare); ++i) {
            if (pair.regions[i] == kCapped) continue;
            const auto [hit, halvings] = Origin::of(pair.regions[i]);
            alignments[i] =
                extender.extend(pair.query.letters(), *pair.subject, hit, rules.final_drop() >> halvings);
        }
    };
    const std::size_t shares = (alignments.size() + kShare - 1) / kShare;
    if (pair.pool)
        pair.pool->for_each(shares, trace_share);
    else
        for (std::size_t share = 0; share < shares; ++share) trace_share(share);
    std::erase_if(alignments, [&](const Alignment& alignment) { return alignment.score < pair.min_score; });
    return alignments;
}

// A total order on what is printed of an alignment's place; paths decide the rest.
bool is_worse(const Alignment& a, const Alignment& b) {
    const auto key = [](const Alignment& x) { return std::tuple(-x.score, x.subject, x.query); };
    if (key(a) != key(b)) return key(a) > key(b);
    const auto run_key = [](EditRun run) { return std::pair(run.edit, run.length); };
    return std::ranges::lexicographical_compare(a.path, b.path, {}, run_key, run_key);
}

// What the alignments so far, which are better, leave to the next.
class EarlierAlignments {
public:
    struct Taken {
        std::vector<Interval> positions;
        int by = 0;  // The score of the alignment that shares an end.
    };

    explicit EarlierAlignments(const ExtensionRules& rules) : paths_(rules.separation()) {}

    void add(const Alignment& alignment, bool is_reported) {
        starts_[start_of(alignment)] = ends_[end_of(alignment)] = {alignment.box(), alignment.score};
        paths_.add(alignment, is_reported);
    }

    // The query positions of the pairs that an alignment must give up. Two extensions that meet go on
    // together to the same end. The worse one keeps what lies outside the better, or if nothing does, off its
    // path.
    [[nodiscard]] Taken taken_from(const Alignment& alignment) const {
        std::vector<Interval> shared = paths_.shared(alignment, {alignment.query, alignment.subject});
        if (!shared.empty()) return {std::move(shared)};
        if (const auto better = starts_.find(start_of(alignment)); better != starts_.end())
            return {pairs_inside(alignment, better->second.box), better->second.score};
        if (const auto better = ends_.find(end_of(alignment)); better != ends_.end())
            return {pairs_inside(alignment, better->second.box), better->second.score};
        return {};
    }

    [[nodiscard]] bool hide(const Alignment& alignment) const {
        return paths_.hides({alignment.query, alignment.subject});
    }

private:
    using Corner = std::pair<std::uint32_t, std::uint32_t>;

    struct Extent {
        Region box;
        int score = 0;
    };

    static Corner start_of(const Alignment& one) { return {one.query.begin, one.subject.begin}; }
    static Corner end_of(const Alignment& one) { return {one.query.end, one.subject.end}; }

    PathMap paths_;
    std::map<Corner, Extent> starts_, ends_;
};

}  // namespace

PairAlignments align_candidates(const PairSearch& pair, const ExtensionRules& rules) {
    std::vector<Alignment> heap = trace_candidates(pair, rules);
    std::ranges::make_heap(heap, is_worse);
    PairAlignments result;
    result.capped = std::ranges::find(pair.regions, kCapped) != pair.regions.end();
    EarlierAlignments earlier(rules);
    while (!heap.empty()) {
        pair.check_cancelled();
        std::ranges::pop_heap(heap, is_worse);
        Alignment next = std::move(heap.back());
        heap.pop_back();
        if (const auto [taken, by] = earlier.taken_from(next); !taken.empty()) {
            Alignment rest = best_without(next, taken, pair);
            if (rest.score < pair.min_score) continue;
            rest.cut_by = by;
            heap.push_back(std::move(rest));
            std::ranges::push_heap(heap, is_worse);
            continue;
        }
        if (earlier.hide(next)) continue;
        const bool is_accepted = passes_masks(next, pair, pair.min_score);
        if (!heap.empty()) earlier.add(next, is_accepted);
        if (!is_accepted) continue;
        if (result.alignments.size() == kMaxPairAlignments) {
            result.capped = true;
            break;
        }
        result.alignments.push_back(std::move(next));
        if (result.alignments.size() == pair.max_alignments) break;
    }
    return result;
}

}  // namespace strandline::seeds
