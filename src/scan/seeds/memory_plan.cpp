#include "scan/seeds/memory_plan.hpp"

#include <algorithm>

#include "scan/seeds/hit_finder.hpp"

namespace strandline::seeds {

MemoryPlan plan_memory(std::uint64_t bytes) {
    // An index of every position takes up to 15 bytes a letter. Smaller batches than these save next to
    // nothing.
    constexpr std::uint64_t kIndexBytesPerLetter = 16, kFewestLetters = 1 << 14;
    MemoryPlan plan;
    if (bytes == 0) return plan;
    plan.index_bytes = bytes / 2;
    plan.index_letters =
        std::clamp(plan.index_bytes / kIndexBytesPerLetter, kFewestLetters, plan.index_letters);
    plan.batch_letters = std::min(plan.batch_letters, plan.index_letters);
    // A list that grows is held three times over for a moment.
    plan.group_hits = std::min(plan.group_hits, bytes / 2 / (3 * sizeof(UngappedHit)) + 1);
    return plan;
}

}  // namespace strandline::seeds
