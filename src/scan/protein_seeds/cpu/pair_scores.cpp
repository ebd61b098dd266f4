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

// The pairs that share one sequence. It takes the rows of the lane kernel, and the others take the lanes.
class GroupScorer {
public:
    GroupScorer(const PairSides& sides, const cpu::ByteScoring& scoring, bool queries_in_lanes)
        : sides_(sides), scoring_(scoring), queries_in_lanes_(queries_in_lanes) {}

    // The bound drops most of the doubtful pairs. The rest are scored in lanes of words, or else singly.
    void run(std::vector<SegmentPair*> pairs) {
        const Letters rows = queries_in_lanes_ ? sides_.subjects[pairs[0]->subject] : query_of(*pairs[0]).letters();
        tape_.append(rows, queries_in_lanes_ ? cpu::Level{} : level_of(*pairs[0]), scoring_.padding);
        std::vector<Partner> partners;
        partners.reserve(pairs.size());
        std::uint64_t cells = 0;
        for (SegmentPair* pair : pairs) {
            partners.push_back({pair, lane_of(*pair)});
            cells += rows.size() * partners.back().lane.letters.size();
        }
        std::ranges::sort(partners, std::greater{}, [](const Partner& one) { return one.lane.letters.size(); });

        std::vector<Partner> doubtful;
        std::ranges::copy_if(partners, std::back_inserter(doubtful), [&](const Partner& one) {
            return std::exchange(one.pair->score, cpu::kWordCeiling) < sides_.queries.thresholds[one.pair->query];
        });
        in_vectors(doubtful, cpu::lane_count(), [&](std::span<const Partner> some, std::span<const cpu::Lane> lanes) {
            for (const Partner& one : some) one.pair->score = 0;
            for (const cpu::Mark& mark : scan_lanes(tape_, lanes, scoring_, cpu::Recurrence::bound))
                some[mark.lane].pair->score = cpu::kWordCeiling;
        });
        std::erase_if(partners, [](const Partner& one) { return one.pair->score == 0; });
        if (scoring_.is_true())
            in_vectors(partners, cpu::word_lane_count(), [&](std::span<const Partner> some, std::span<const cpu::Lane> lanes) {
                const std::vector<int> scores = score_lanes(tape_, lanes, scoring_);
                for (std::size_t i = 0; i < some.size(); ++i) some[i].pair->score = scores[i];
            });
        for (const Partner& one : partners)
            if (one.pair->score == cpu::kWordCeiling) score_singly(*one.pair);
        sides_.job.listener->advance(0, cells);
    }

private:
    struct Partner {
        SegmentPair* pair;
        cpu::Lane lane;
    };

    [[nodiscard]] Profile query_of(SegmentPair pair) const {
        const TextSegment& segment = sides_.queries.segments[pair.query];
        const std::uint32_t begin = sides_.queries.window_starts[pair.query];
        return sides_.job.strands[segment.source].profile.part({begin, begin + segment.length});
    }

    [[nodiscard]] cpu::Level level_of(SegmentPair pair) const {
        return {scoring_.below(sides_.queries.thresholds[pair.query]), false};
    }

    [[nodiscard]] cpu::Lane lane_of(SegmentPair pair) const {
        if (queries_in_lanes_) return {query_of(pair).letters(), level_of(pair)};
        return {sides_.subjects[pair.subject], {}};
    }

    // Passes over those that would leave a vector nearly empty.
    template <class Kernel>
    static void in_vectors(std::span<const Partner> partners, std::size_t width, const Kernel& kernel) {
        std::array<cpu::Lane, cpu::kMaxLanes> lanes;
        while (!partners.empty()) {
            const std::span<const Partner> some = partners.first(std::min(width, partners.size()));
            std::uint64_t letters = 0;
            for (std::size_t i = 0; i < some.size(); ++i) letters += (lanes[i] = some[i].lane).letters.size();
            const bool pays = letters >= std::min(kPairsPerVector, width) * lanes[0].letters.size();
            if (pays) kernel(some, std::span(lanes).first(some.size()));
            partners = partners.subspan(pays ? some.size() : 1);
        }
    }

    void score_singly(SegmentPair& pair) {
        if (!single_ || queries_in_lanes_) single_.emplace(query_of(pair), sides_.job.scoring->gaps);
        pair.score = single_->score(sides_.subjects[pair.subject]);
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
        GroupScorer(sides, scoring, queries_in_lanes).run({sorted.begin() + tasks[i].begin, sorted.begin() + tasks[i].end});
    });
}

}  // namespace strandline::protein_seeds
