#include "scan/protein_seeds/cpu/pair_scores.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "align/exact_score.hpp"
#include "scan/cpu/lane_kernel.hpp"
#include "support/large_array.hpp"

namespace strandline::protein_seeds {
namespace {

// A vector of lanes costs about as much as scoring so many pairs singly.
constexpr std::size_t kPairsPerVector = 2;
constexpr std::size_t kMostPairsInTask = 1024;

// How many of the first sequences, which are the longest, would keep a nearly empty vector running.
std::size_t count_cheaper_singly(std::span<const Letters> sequences, std::size_t width) {
    std::uint64_t in_lanes = 0, singly = 0;
    for (const Letters letters : sequences) in_lanes += letters.size();
    std::size_t count = sequences.size();
    std::uint64_t least_cost = in_lanes + 1;  // Just above that of scoring all singly.
    for (std::size_t i = 0; i < sequences.size() && singly < least_cost; ++i) {
        const std::uint64_t length = sequences[i].size(), columns = std::max(length, in_lanes / width);
        const std::uint64_t cost = singly + std::min(kPairsPerVector, width) * columns;
        if (cost < least_cost) {
            least_cost = cost;
            count = i;
        }
        singly += length;
        in_lanes -= length;
    }
    return count;
}

// The pairs that share one sequence. It takes the rows of the lane kernels, and its partners take the lanes.
class GroupScorer {
public:
    GroupScorer(const PairSides& sides, const cpu::ByteScoring& scoring, bool queries_in_lanes)
        : sides_(sides), scoring_(scoring), queries_in_lanes_(queries_in_lanes) {}

    // The bound settles most pairs. The rest are scored in lanes of words, or else singly.
    void run(std::span<SegmentPair* const> pairs) {
        const Letters rows = letters_of(*pairs[0], !queries_in_lanes_);
        tape_.append(rows, {}, scoring_.padding);
        std::vector<Partner> partners;
        partners.reserve(pairs.size());
        std::uint64_t cells = 0;
        for (SegmentPair* pair : pairs) {
            partners.push_back(
                {pair, letters_of(*pair, queries_in_lanes_), sides_.queries.thresholds[pair->query],
                 sides_.job.accepts_bounds && sides_.queries.segments[pair->query].is_whole() &&
                     sides_.subjects[pair->subject].is_whole});
            cells += rows.size() * partners.back().letters.size();
        }
        std::ranges::sort(partners, std::greater{}, [](const Partner& one) { return one.letters.size(); });

        std::vector<Partner> bounded;
        for (const Partner& one : partners)
            if (std::exchange(one.pair->score, cpu::kBeyondLanes) < one.threshold || one.accepts_bound)
                bounded.push_back(one);
        in_vectors(bounded, cpu::lane_count(), cpu::bound_lanes);
        // A bound that is not far above the threshold often belongs to no hit, and aligning costs more than
        // this. But a pair far below the top N is seldom aligned.
        std::erase_if(partners, [outranked = last_of_top(partners) / 3 * 2](const Partner& one) {
            const int bound = one.pair->score;
            return bound < one.threshold || (one.accepts_bound && bound != cpu::kBeyondLanes &&
                                             (bound / 2 > one.threshold || bound < outranked));
        });
        for (const Partner& one : partners) one.pair->score = cpu::kBeyondLanes;
        if (scoring_.is_true()) in_vectors(partners, cpu::word_lane_count(), cpu::score_lanes);
        for (const Partner& one : partners)
            if (one.pair->score == cpu::kBeyondLanes) score_singly(*one.pair);
        sides_.job.listener->advance(0, cells);
    }

private:
    struct Partner {
        SegmentPair* pair;
        Letters letters;
        int threshold;
        bool accepts_bound;
    };

    [[nodiscard]] Profile query_of(SegmentPair pair) const {
        const TextSegment& segment = sides_.queries.segments[pair.query];
        const std::uint32_t begin = sides_.queries.window_starts[pair.query];
        return sides_.job.strands[segment.source].profile.part({begin, begin + segment.length});
    }

    [[nodiscard]] Letters letters_of(SegmentPair pair, bool of_query) const {
        return of_query ? query_of(pair).letters() : sides_.subjects[pair.subject].letters;
    }

    // The Nth highest bound if the pairs are of one query and fill its top N, or else 0.
    [[nodiscard]] int last_of_top(std::span<const Partner> partners) const {
        const std::uint64_t top = sides_.job.top;
        if (queries_in_lanes_ || top == 0 || partners.size() <= top) return 0;
        std::vector<int> bounds(partners.size());
        std::ranges::transform(partners, bounds.begin(), [](const Partner& one) { return one.pair->score; });
        const auto last = bounds.begin() + static_cast<std::ptrdiff_t>(top - 1);
        std::ranges::nth_element(bounds, last, std::greater{});
        return *last;
    }

    // Passes over those that are cheaper to score singly.
    void in_vectors(std::span<const Partner> partners, std::size_t width,
                    decltype(cpu::bound_lanes)& kernel) const {
        std::vector<Letters> sequences(partners.size());
        std::ranges::transform(partners, sequences.begin(), &Partner::letters);
        const std::size_t first = count_cheaper_singly(sequences, width);
        if (first == partners.size()) return;
        const std::vector<int> scores = kernel(tape_, std::span(sequences).subspan(first), scoring_);
        for (std::size_t i = 0; i < scores.size(); ++i) partners[first + i].pair->score = scores[i];
    }

    void score_singly(SegmentPair& pair) {
        if (!single_ || queries_in_lanes_) single_.emplace(query_of(pair), sides_.job.scoring->gaps);
        pair.score = single_->score(letters_of(pair, false));
    }

    const PairSides& sides_;
    const cpu::ByteScoring& scoring_;
    const bool queries_in_lanes_;
    cpu::Tape tape_;
    std::optional<ExactScorer> single_;
};

// The pairs, grouped by the sequences of one side.
struct Grouping {
    template <class LengthOf>
    Grouping(std::uint32_t SegmentPair::*its_side, std::span<const SegmentPair> pairs, std::size_t sequences,
             LengthOf length_of)
        : side(its_side), counts(sequences) {
        constexpr double kRowsWorthOneLookUp = 20;
        for (const SegmentPair& pair : pairs) ++counts[pair.*side];
        const unsigned lanes = cpu::lane_count();
        double letters = 0, squares = 0;
        for (std::size_t i = 0; i < sequences; ++i) {
            if (counts[i] == 0) continue;
            const double length = length_of(i);
            const std::uint32_t filled = (counts[i] + lanes - 1) / lanes;
            vectors += filled * (1 + kRowsWorthOneLookUp / length);
            letters += counts[i] * length;
            squares += counts[i] * length * length;
        }
        unevenness = std::min(1.4, squares * pairs.size() / (letters * letters));
    }

    std::uint32_t SegmentPair::*side;
    std::vector<std::uint32_t> counts;
    double vectors = 0;     // That they fill, with those of short sequences counting for more.
    double unevenness = 1;  // What this side's lengths waste when it takes the lanes.
};

}  // namespace

void score_pairs(std::span<SegmentPair> pairs, const PairSides& sides, ThreadPool& pool) {
    if (pairs.empty()) return;
    std::optional<Grouping> by_query, by_subject;
    pool.for_each(2, [&](std::size_t which) {
        const auto& queries = sides.queries.segments;
        if (which == 0)
            by_query.emplace(&SegmentPair::query, pairs, queries.size(),
                             [&](std::size_t i) { return queries[i].length; });
        else
            by_subject.emplace(&SegmentPair::subject, pairs, sides.subjects.size(),
                               [&](std::size_t i) { return sides.subjects[i].letters.size(); });
    });
    // Subjects come in the order of their lengths, so in lanes they waste little.
    const bool queries_in_lanes = by_subject->vectors * by_query->unevenness < by_query->vectors;
    const auto shared_side = (queries_in_lanes ? by_subject : by_query)->side;
    std::vector<std::uint32_t>& next = (queries_in_lanes ? by_subject : by_query)->counts;

    std::vector<Interval> tasks;
    std::uint32_t begin = 0;
    for (std::uint32_t& count : next) {
        const std::uint32_t end = begin + std::exchange(count, begin);
        for (; begin < end; begin = tasks.back().end)
            tasks.push_back({begin, std::min<std::uint32_t>(end, begin + kMostPairsInTask)});
    }
    const auto sorted = make_large_array<SegmentPair*>(pairs.size());
    for (SegmentPair& pair : pairs) sorted[next[pair.*shared_side]++] = &pair;

    const cpu::ByteScoring scoring(*sides.job.scoring, queries_in_lanes);
    pool.for_each_of_many(tasks.size(), [&](std::size_t i) {
        GroupScorer(sides, scoring, queries_in_lanes).run({&sorted[tasks[i].begin], tasks[i].size()});
    });
}

}  // namespace strandline::protein_seeds
