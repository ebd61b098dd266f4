// Decides how many warps share each pair, and shares out the aligner's memory among the blocks.
#pragma once
#include <array>
#include <span>
#include <vector>

#include "gpu/align_kernel.hpp"

namespace strandline::gpu {

// The launch of one size of team. It has blocks if it has tasks.
struct TeamPlan {
    Interval tasks;
    Interval blocks;  // Among work_offsets.
};

struct AlignPlan {
    std::array<TeamPlan, kTeamSizes> teams;
    std::vector<std::size_t> work_offsets;
};

// The memory must hold every task so many times. With room for fewer blocks, the host is faster.
inline constexpr std::size_t kFewestAlignBlocks = 64;

[[nodiscard]] std::size_t most_blocks(const AlignLimits& limits, int processors);

// The tasks come with the most tiles first.
[[nodiscard]] AlignPlan plan_teams(std::span<const AlignTask> tasks, const AlignLimits& limits,
                                   int processors, std::size_t work_bytes);

}  // namespace strandline::gpu
