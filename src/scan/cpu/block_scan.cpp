#include "scan/cpu/block_scan.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace strandline::cpu {
namespace {

// The exact recurrence pays if it spares the later, slower stages this share of the cells.
constexpr double kBreakEvenShare = 0.1;
// A region costs the aligner so many times what as many cells of a whole pair cost to rescore.
constexpr std::uint64_t kRegionWeight = 3;
constexpr int kGroupsBetweenComparisons = 24;

// What one group of lanes found, and how many cells that leaves to later stages.
struct GroupResult {
    Findings found;
    std::uint64_t cells_left = 0;
};

// The positions of a segment's owner that a tile starting at `first` reports on.
Interval reported(const Segment& segment, std::uint32_t first) {
    if (first < segment.warm_up || first >= segment.letters.size()) return {};
    const std::uint32_t size = std::min<std::size_t>(kTileSide, segment.letters.size() - first);
    return {segment.begin + first, segment.begin + first + size};
}

void append(std::vector<Candidate>& to, const std::vector<Candidate>& from) {
    to.insert(to.end(), from.begin(), from.end());
}

class BlockScanner {
public:
    BlockScanner(const ScanPlan& plan, std::span<const Segment> rows, std::span<const Segment> lanes)
        : plan_(plan), rows_(rows) {
        const auto [shortest, longest] =
            std::ranges::minmax(plan.queries_in_lanes ? rows : lanes, {}, &Segment::owner_length);
        shortest_subject_ = shortest.owner_length;
        longest_subject_ = longest.owner_length;
        for (const Segment& row : rows) {
            tape_.append(row.letters, level_of(row, !plan.queries_in_lanes), plan.scoring.padding,
                         row.scores);
            new_rows_ += row.new_letters();
        }
    }

    void scan_group(std::span<const Segment> group, RecurrenceChoice& choice, Findings& all) const {
        std::vector<Lane> lanes;
        lanes.reserve(group.size());
        std::uint64_t cells = 0;
        for (const Segment& segment : group) {
            lanes.push_back({segment.letters, level_of(segment, plan_.queries_in_lanes), segment.scores});
            cells += new_rows_ * segment.new_letters();
        }
        using Advice = RecurrenceChoice::Advice;
        const Advice advice = choice.next();
        GroupResult result =
            run(group, lanes, advice == Advice::exact ? Recurrence::exact : Recurrence::bound);
        const double break_even = kBreakEvenShare * cells;
        if (advice == Advice::compare && result.cells_left > break_even) {
            const double left_by_bound = result.cells_left;
            result = run(group, lanes, Recurrence::exact);
            choice.record(left_by_bound - result.cells_left > break_even ? Recurrence::exact
                                                                         : Recurrence::bound);
        }
        append(all.ready, result.found.ready);
        append(all.to_rescore, result.found.to_rescore);
        append(all.for_chunk, result.found.for_chunk);
        all.cells += cells;
    }

private:
    [[nodiscard]] Level level_of(const Segment& segment, bool is_query) const {
        const int threshold =
            is_query ? plan_.job.listener->threshold(segment.owner, shortest_subject_, longest_subject_) : 1;
        const int below =
            std::min((threshold - 1) / plan_.scoring.divisor, plan_.scoring.highest_threshold - 1);
        return {static_cast<std::uint8_t>(below), segment.warm_up > 0};
    }

    [[nodiscard]] GroupResult run(std::span<const Segment> group, std::span<const Lane> lanes,
                                  Recurrence recurrence) const {
        std::vector<Mark> marks = scan_lanes(tape_, lanes, plan_.scoring, recurrence);
        std::erase_if(marks, [&](const Mark& mark) {
            const Strip& strip = tape_.strips[mark.strip];
            return reported(rows_[strip.segment], strip.first_row).empty() ||
                   reported(group[mark.lane], mark.first_column).empty();
        });
        const auto pair_of = [&](const Mark& mark) {
            return std::pair(tape_.strips[mark.strip].segment, mark.lane);
        };
        std::ranges::sort(marks, {}, [&](const Mark& mark) {
            return std::tuple(pair_of(mark), mark.strip, mark.first_column);
        });
        GroupResult result;
        for (auto begin = marks.begin(); begin != marks.end();) {
            const auto pair = pair_of(*begin);
            const auto end =
                std::find_if(begin, marks.end(), [&](const Mark& m) { return pair_of(m) != pair; });
            add_pair(rows_[pair.first], group[pair.second], {begin, end}, recurrence, result);
            begin = end;
        }
        return result;
    }

    void add_pair(const Segment& row, const Segment& lane, std::span<const Mark> marks, Recurrence recurrence,
                  GroupResult& result) const {
        const Segment &query = plan_.queries_in_lanes ? lane : row,
                      &subject = plan_.queries_in_lanes ? row : lane;
        Candidate candidate{subject.owner, static_cast<std::uint32_t>(query.owner), subject.frame};
        if (std::max(query.owner_length, subject.owner_length) > plan_.job.whole_pair_limit) {
            for (const Mark& mark : marks) {
                const Interval rows = reported(row, tape_.strips[mark.strip].first_row),
                               columns = reported(lane, mark.first_column);
                const Region region = plan_.queries_in_lanes ? Region{columns, rows} : Region{rows, columns};
                if (std::exchange(candidate.region, region) == region) continue;
                result.found.ready.push_back(candidate);
                result.cells_left += kRegionWeight * rows.size() * columns.size();
            }
            return;
        }
        const bool is_whole = row.is_whole && lane.is_whole;
        const int score = std::ranges::max(marks, {}, &Mark::score).score;
        if (is_whole && score < kByteCeiling) candidate.score = score * plan_.scoring.divisor;
        if (is_whole && recurrence == Recurrence::exact && score < plan_.scoring.exact_below) {
            result.found.ready.push_back(candidate);
            return;
        }
        (is_whole && !plan_.refills_lanes() ? result.found.to_rescore : result.found.for_chunk)
            .push_back(candidate);
        result.cells_left += row.letters.size() * lane.letters.size();
    }

    const ScanPlan& plan_;
    std::span<const Segment> rows_;
    Tape tape_;
    std::uint64_t new_rows_ = 0;
    std::uint32_t shortest_subject_ = 0, longest_subject_ = 0;
};

}  // namespace

RecurrenceChoice::Advice RecurrenceChoice::next() {
    const int left = groups_left_.load(std::memory_order_relaxed);
    if (left == 0) return Advice::compare;
    groups_left_.store(left > 0 ? left - 1 : left + 1, std::memory_order_relaxed);
    return left > 0 ? Advice::exact : Advice::bound;
}

void RecurrenceChoice::record(Recurrence better) {
    groups_left_.store(better == Recurrence::exact ? kGroupsBetweenComparisons : -kGroupsBetweenComparisons,
                       std::memory_order_relaxed);
}

Findings scan_block(const ScanPlan& plan, std::span<const Segment> rows, std::span<const Segment> lanes,
                    RecurrenceChoice& choice) {
    const BlockScanner scanner(plan, rows, lanes);
    Findings findings;
    const std::size_t group = plan.refills_lanes() ? lanes.size() : plan.lanes;
    for (std::size_t first = 0; first < lanes.size(); first += group)
        scanner.scan_group(lanes.subspan(first, std::min(group, lanes.size() - first)), choice, findings);
    return findings;
}

}  // namespace strandline::cpu
