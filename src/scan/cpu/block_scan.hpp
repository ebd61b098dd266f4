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
    // Whole pairs with an upper bound for a score. Other blocks may find those cut into windows again.
    std::vector<Candidate> to_rescore, windowed;
    std::uint64_t cells = 0;
};

// `rows` form one tape. `lanes` are longest first.
[[nodiscard]] Findings scan_block(const ScanPlan& plan, std::span<const Segment> rows,
                                  std::span<const Segment> lanes, RecurrenceChoice& choice);

}  // namespace strandline::cpu
