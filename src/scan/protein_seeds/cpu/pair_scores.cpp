#include "scan/protein_seeds/cpu/pair_scores.hpp"

#include <algorithm>
#include <utility>
#include <optional>

#include "align/exact_score.hpp"
#include "scan/cpu/lane_kernel.hpp"

namespace strandline::protein_seeds {
namespace {

// A vector of lanes costs about as much as scoring so many pairs singly.
constexpr std::size_t kPairsPerVector = 2;
constexpr std::size_t kMostPairsInTask = 1024;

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
            partners.push_back({pair, letters_of(*pair, queries_in_lanes_), sides_.queries.thresholds[pair->query],
                                sides_.job.accepts_bounds && sides_.queries.segments[pair->query].is_whole() &&
                                    sides_.subjects[pair->subject].is_whole});
            cells += rows.size() * partners.back().letters.size();
        }
        std::ranges::sort(partners, std::greater{}, [](const Partner& one) { return one.letters.size(); });

        std::vector<Partner> bounded;
        for (const Partner& one : partners)
            if (std::exchange(one.pair->score, cpu::kBeyondLanes) < one.threshold || one.accepts_bound) bounded.push_back(one);
        in_vectors(bounded, cpu::lane_count(), cpu::bound_lanes);
        // A bound that is not far above the threshold often belongs to no hit, and aligning costs more than this.
        std::erase_if(partners, [](const Partner& one) {
            const int bound = one.pair->score;
            return bound < one.threshold || (one.accepts_bound && bound != cpu::kBeyondLanes && bound / 2 > one.threshold);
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

    // Passes over those that would leave a vector nearly empty.
    void in_vectors(std::span<const Partner> partners, std::size_t width, decltype(cpu::bound_lanes)& kernel) const {
        std::array<cpu::Lane, cpu::kMaxLanes> lanes;
        while (!partners.empty()) {
            const std::size_t count = std::min(width, partners.size());
            std::uint64_t letters = 0;
            for (std::size_t i = 0; i < count; ++i) letters += (lanes[i].letters = partners[i].letters).size();
            if (letters < std::min(kPairsPerVector, width) * lanes[0].letters.size()) {
                partners = partners.subspan(1);
                continue;
            }
            const std::vector<int> scores = kernel(tape_, std::span(lanes).first(count), scoring_);
            for (std::size_t i = 0; i < count; ++i) partners[i].pair->score = scores[i];
            partners = partners.subspan(count);
        }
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

// How many pairs each sequence of one side has.
std::vector<std::uint32_t> count_by(std::uint32_t SegmentPair::*side, std::span<const SegmentPair> pairs, std::size_t sequences) {
    std::vector<std::uint32_t> counts(sequences);
    for (const SegmentPair& pair : pairs) ++counts[pair.*side];
    return counts;
}

// About the vectors that the pairs would fill, and a little for each sequence's start.
std::uint64_t vectors_for(const std::vector<std::uint32_t>& counts) {
    const unsigned lanes = cpu::lane_count();
    std::uint64_t halves = 0;
    for (const std::uint32_t count : counts) halves += (count + lanes - 1) / lanes * 2 + (count > 0);
    return halves / 2;
}

}  // namespace

void score_pairs(std::span<SegmentPair> pairs, const PairSides& sides, ThreadPool& pool) {
    if (pairs.empty()) return;
    std::vector<std::uint32_t> by_query = count_by(&SegmentPair::query, pairs, sides.queries.segments.size()),
                               by_subject = count_by(&SegmentPair::subject, pairs, sides.subjects.size());
    // Subjects come in the order of their lengths, so in lanes they waste less than queries do.
    const bool queries_in_lanes = 4 * vectors_for(by_subject) < 3 * vectors_for(by_query);
    const auto shared_side = queries_in_lanes ? &SegmentPair::subject : &SegmentPair::query;
    std::vector<std::uint32_t>& next = queries_in_lanes ? by_subject : by_query;

    std::vector<Interval> tasks;
    std::uint32_t begin = 0;
    for (std::uint32_t& count : next) {
        const std::uint32_t end = begin + std::exchange(count, begin);
        for (; begin < end; begin = tasks.back().end)
            tasks.push_back({begin, std::min<std::uint32_t>(end, begin + kMostPairsInTask)});
    }
    std::vector<SegmentPair*> sorted(pairs.size());
    for (SegmentPair& pair : pairs) sorted[next[pair.*shared_side]++] = &pair;

    const cpu::ByteScoring scoring(*sides.job.scoring, queries_in_lanes);
    pool.for_each_of_many(tasks.size(), [&](std::size_t i) {
        GroupScorer(sides, scoring, queries_in_lanes).run(std::span(sorted).subspan(tasks[i].begin, tasks[i].size()));
    });
}

}  // namespace strandline::protein_seeds
