#include "gpu/align_plan.hpp"

#include <algorithm>

namespace strandline::gpu {
namespace {

PairShape shape_of(const AlignTask& task) { return {task.query_length, task.subject_length}; }

// A team takes the pairs on which a smaller one would outlast the rest of the launch.
struct TeamRule {
    std::uint64_t fewest_tiles;
    double share;  // Of the tiles that each warp would get if all were shared out evenly.
};
constexpr std::array<TeamRule, kTeamSizes> kTeamRules = {{{64, 2}, {12, 0.35}, {0, 0}}};

// Block b needs the memory of task b.
std::size_t bytes_of_blocks(std::span<const AlignTask> tasks, std::size_t blocks) {
    std::size_t bytes = 0;
    for (const AlignTask& task : tasks.first(std::min(blocks, tasks.size()))) bytes += shape_of(task).bytes();
    return bytes;
}

}  // namespace

std::size_t most_blocks(const AlignLimits& limits, int processors) {
    std::size_t blocks = 0;
    for (const TeamLimits& team : limits) blocks += team.blocks;
    return blocks * processors;
}

AlignPlan plan_teams(std::span<const AlignTask> tasks, const AlignLimits& limits, int processors,
                     std::size_t work_bytes) {
    double tiles_each = 0;
    for (const AlignTask& task : tasks) tiles_each += shape_of(task).tiles();
    tiles_each /= processors * limits.back().blocks;

    AlignPlan plan;
    std::array<std::size_t, kTeamSizes> blocks{}, wanted_bytes{};
    std::uint32_t first = 0;
    for (int size = 0; size < kTeamSizes; ++size) {
        const double least =
            std::max<double>(kTeamRules[size].fewest_tiles, kTeamRules[size].share * tiles_each);
        const auto is_large = [&](const AlignTask& task) { return shape_of(task).tiles() >= least; };
        const std::uint32_t end = std::ranges::partition_point(tasks, is_large) - tasks.begin();
        plan.teams[size].tasks = {first, end};
        blocks[size] = std::min<std::size_t>(end - first, processors * limits[size].blocks);
        wanted_bytes[size] = bytes_of_blocks(tasks.subspan(first), blocks[size]);
        first = end;
    }

    // Each size may take what the later ones do not want, and at least an even share.
    std::size_t used = 0;
    for (int size = 0; size < kTeamSizes; ++size) {
        const std::size_t left = work_bytes - used;
        std::size_t later = 0;
        for (int other = size + 1; other < kTeamSizes; ++other) later += wanted_bytes[other];
        const std::size_t end_of_room =
            used + std::max(left - std::min(left, later), left / (kTeamSizes - size));
        TeamPlan& team = plan.teams[size];
        team.blocks.begin = plan.work_offsets.size();
        for (const AlignTask& task : tasks.subspan(team.tasks.begin, blocks[size])) {
            if (used + shape_of(task).bytes() > end_of_room) break;
            plan.work_offsets.push_back(used);
            used += shape_of(task).bytes();
        }
        team.blocks.end = plan.work_offsets.size();
    }
    return plan;
}

}  // namespace strandline::gpu
