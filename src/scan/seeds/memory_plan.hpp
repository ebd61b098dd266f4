// How the seed scanner shares out its memory. None of it shapes the output.
#pragma once
#include <cstdint>
#include <limits>

namespace strandline::seeds {

struct MemoryPlan {
    std::uint64_t index_bytes = std::numeric_limits<std::uint64_t>::max();
    // Queries with more letters than one index takes are indexed in turn, for each group of subjects anew.
    std::uint64_t index_letters = 1 << 24;
    std::uint64_t batch_letters = 1 << 22;
    // A group is sized so that about so many hits wait for its end.
    std::uint64_t group_hits = 1ULL << 40;
};

// 0 bytes means no limit.
[[nodiscard]] MemoryPlan plan_memory(std::uint64_t bytes);

}  // namespace strandline::seeds
