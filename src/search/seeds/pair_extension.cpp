#include "search/seeds/pair_extension.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include "align/selection.hpp"

namespace strandline::seeds {
namespace {

// The cells that the extensions of a pair may take: some seconds' worth, and more for long sequences.
constexpr std::uint64_t kPairBudget = 1ULL << 33, kBudgetPerLetter = 1024;
constexpr std::uint64_t kCellsPerPoll = 1 << 25;
// Tells align_candidates that a cap ended the pair's extensions. No hit is empty on the subject.
constexpr Region kCapped{{0, 1}, {0, 0}};

// Rectangles, filed by the stretches of the longer sequence that they touch.
class Boxes {
public:
    explicit Boxes(Interval Region::*longer) : longer_(longer) {}

    void add(Region box) {
        for (std::uint32_t bin = (box.*longer_).begin / kBin; bin <= ((box.*longer_).end - 1) / kBin; ++bin)
            bins_[bin].push_back(box);
    }

    [[nodiscard]] bool hold(Region hit) const {
        const auto bin = bins_.find((hit.*longer_).begin / kBin);
        return bin != bins_.end() && std::ranges::any_of(bin->second, [&](const Region& box) {
                   return box.query.contains(hit.query) && box.subject.contains(hit.subject);
               });
    }

private:
    static constexpr std::uint32_t kBin = 2048;

    Interval Region::*longer_;
    std::unordered_map<std::uint32_t, std::vector<Region>> bins_;
};

// The best stretch of an alignment that has no pair of letters inside `box`.
Alignment best_outside(const Alignment& whole, Region box, const PairSearch& pair) {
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
            if (box.query.contains({at.query, at.query + 1}) &&
                box.subject.contains({at.subject, at.subject + 1})) {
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
        Extender extender(*pair.query.matrix, pair.gaps, rules, Extender::Paths::traced);
        for (std::size_t i = share * kShare; i < std::min(alignments.size(), (share + 1) * kShare); ++i)
            if (pair.regions[i] != kCapped)
                alignments[i] = extender.extend(pair.query.letters, *pair.subject, pair.regions[i]);
    };
    const std::size_t shares = (alignments.size() + kShare - 1) / kShare;
    if (pair.pool)
        pair.pool->for_each(shares, trace_share);
    else
        for (std::size_t share = 0; share < shares; ++share) trace_share(share);
    std::erase_if(alignments, [&](const Alignment& alignment) { return alignment.score < pair.min_score; });
    return alignments;
}

// A total order on what is printed of an alignment's place; paths settle the rest.
bool is_worse(const Alignment& a, const Alignment& b) {
    const auto key = [](const Alignment& x) { return std::tuple(-x.score, x.subject, x.query); };
    if (key(a) != key(b)) return key(a) > key(b);
    const auto run_key = [](EditRun run) { return std::pair(run.edit, run.length); };
    return std::ranges::lexicographical_compare(a.path, b.path, {}, run_key, run_key);
}

}  // namespace

void add_candidates(std::span<const Hit> hits, Letters query, const LetterSource& subject, int threshold,
                    Extender& extender, ScanListener& listener, std::vector<Candidate>& candidates) {
    const std::uint64_t budget =
        extender.cells() + kPairBudget + kBudgetPerLetter * (query.size() + subject.length());
    Boxes aligned(query.size() > subject.length() ? &Region::query : &Region::subject);
    const int promising = extender.rules().promising(query.size());
    int best = 0;
    std::uint64_t polled_at = extender.cells();
    for (std::size_t i = 0; i < hits.size(); ++i) {
        const Hit& hit = hits[i];
        if (i == kMaxPairHits || extender.cells() > budget) {
            if (best >= threshold) candidates.push_back({hit.subject, hit.strand, 0, best, kCapped});
            return;
        }
        if (aligned.hold(hit.region())) continue;
        if (extender.cells() > polled_at + kCellsPerPoll) {
            listener.advance(0, 0);
            polled_at = extender.cells();
        }
        const Alignment alignment = extender.extend(query, subject, hit.region());
        // Failed trials are many and small, and not worth filing.
        if (i + 1 < hits.size() && alignment.score >= promising)
            aligned.add({alignment.query, alignment.subject});
        if (alignment.score >= threshold)
            candidates.push_back({hit.subject, hit.strand, 0, alignment.score, hit.region()});
        best = std::max(best, alignment.score);
    }
}

PairAlignments align_candidates(const PairSearch& pair, const ExtensionRules& rules) {
    std::vector<Alignment> heap = trace_candidates(pair, rules);
    std::ranges::make_heap(heap, is_worse);
    Selection selection(pair, {});
    // Two extensions that meet go on together to the same end. The worse one keeps what lies outside the
    // better.
    using Corner = std::pair<std::uint32_t, std::uint32_t>;
    std::map<Corner, Region> starts, ends;
    for (bool wanted = true; wanted && !heap.empty();) {
        std::ranges::pop_heap(heap, is_worse);
        const Alignment next = std::move(heap.back());
        heap.pop_back();
        const Corner start{next.query.begin, next.subject.begin}, end{next.query.end, next.subject.end};
        if (starts.contains(start) || ends.contains(end)) {
            Alignment rest = best_outside(next, starts.contains(start) ? starts[start] : ends[end], pair);
            if (rest.score < pair.min_score) continue;
            heap.push_back(std::move(rest));
            std::ranges::push_heap(heap, is_worse);
            continue;
        }
        starts[start] = ends[end] = {next.query, next.subject};
        wanted = selection.offer(next);
    }
    PairAlignments result = selection.take();
    result.capped |= std::ranges::find(pair.regions, kCapped) != pair.regions.end();
    return result;
}

}  // namespace strandline::seeds
