// Describes a chunk's segments in the terms of the kernels.
#pragma once
#include <cstdint>
#include <vector>

#include "gpu/layout.hpp"
#include "scan/chunk.hpp"

namespace strandline::gpu {

struct ChunkLayout {
    std::vector<DeviceRun> runs;
    std::vector<Group> groups;
    std::uint32_t segments = 0;
    std::uint32_t quad_pairs = 0;  // The letter pairs of all quads.
};

[[nodiscard]] ChunkLayout lay_out(const Chunk& chunk);

}  // namespace strandline::gpu
