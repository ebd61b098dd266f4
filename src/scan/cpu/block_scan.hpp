// Scans some segments of queries against some of subjects, and turns the kernel's marks into candidates.
#pragma once
#include <atomic>
#include <vector>

#include "scan/cpu/lane_kernel.hpp"
#include "scan/cpu/layout.hpp"

namespace strandline::cpu {

// What all the blocks of a job share.
struct ScanPlan {
    const ScanJob& job;
    ByteScoring scoring;
    bool queries_in_lanes;
    unsigned lanes;

    // Whether all the strands run as one group, in which each takes the first lane that is free.
    [[nodiscard]] bool refills_lanes() const { return queries_in_lanes && job.is_by_position(); }
};

// Remembers for a few groups of lanes whether the exact recurrence paid. It decides speed alone, so threads
// may race on it.
class RecurrenceChoice {
public:
    enum class Advice { exact, bound, compare };

    [[nodiscard]] Advice next();
    void record(Recurrence better);

private:
    std::atomic<int> groups_left_ = 0;  // Positive for the exact recurrence, negative for the bound.
};

struct Findings {
    std::vector<Candidate> ready;  // Regions, and whole pairs with their exact scores.
    // Whole pairs with an upper bound for a score. Some wait for the end of the chunk: those cut into
    // windows, which other blocks may find again, and those of profiles in lanes, of which a block has too
    // few for each to repay its set-up.
    std::vector<Candidate> to_rescore, for_chunk;
    std::uint64_t cells = 0;
};

// `rows` form one tape. `lanes` are longest first.
[[nodiscard]] Findings scan_block(const ScanPlan& plan, std::span<const Segment> rows,
                                  std::span<const Segment> lanes, RecurrenceChoice& choice);

}  // namespace strandline::cpu
