// How the protein seeds cut up device memory.
#pragma once
#include "gpu/memory_plan.hpp"
#include "gpu/seeds/kernels.hpp"

namespace strandline::gpu {

// The queries of a pass, with their index.
struct QueryBuffers {
    // With a null `memory`, only `bytes` is of use.
    QueryBuffers(const SeedRules& rules, std::uint64_t text_bytes, std::uint64_t segments, std::byte* memory);

    QueryView view;
    std::size_t bytes = 0;
};

// What one pipe needs for its chunks, in place of the full scan's buffers.
struct ChunkBuffers {
    ChunkBuffers(const MemoryPlan& plan, const PipeBuffers& pipe);

    [[nodiscard]] TextView text_of(std::span<const TextSegment> segments) const;

    TextView longest_text;
    PairPool pool;
    std::span<uint2> borders;
};

}  // namespace strandline::gpu
