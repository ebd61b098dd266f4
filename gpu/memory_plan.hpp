// Shares out a device's memory: the aligner, pipes with their buffers, and what is left for resident pages.
#pragma once
#include <cstddef>
#include <cstdint>
#include <span>

#include "gpu/gpu_scanner.hpp"
#include "gpu/kernels.hpp"
#include "scan/chunk_planner.hpp"

namespace strandline::gpu {

// Pairs up to this length on both sides can be scored whole.
inline constexpr std::uint32_t kMaxWholeLength = 1 << 16;

struct MemoryPlan {
    Alphabet alphabet = Alphabet::protein;  // Of the database.
    std::uint64_t aligner_bytes = 0;
    std::size_t pipes = 0;  // Of each device; the rest is for each pipe.
    std::uint64_t chunk_letters = 0, chunk_segments = 0;
    std::uint32_t window_length = 0;
    std::uint64_t tape_rows = 0;
    std::uint32_t pool_capacity = 0;
    std::uint32_t scan_blocks = 0;  // That the largest device runs at once.
    std::uint64_t border_cells = 0;
};

struct DeviceSize {
    std::uint64_t memory;  // That may be used.
    int processors;
};

// Throws Fault::gpu if a search cannot run in so many bytes.
void require_memory(std::uint64_t bytes);

// A plan that fits the smallest of `workers` devices.
[[nodiscard]] MemoryPlan plan_memory(Alphabet alphabet, const SubjectTotals& database, DeviceSize smallest,
                                     std::size_t workers, const GpuOptions& options);

// The chunks that a pipe's buffers hold, for alignments in this alphabet.
[[nodiscard]] ChunkShape chunk_shape(const MemoryPlan& plan, Alphabet aligned,
                                     std::uint32_t whole_pair_limit);

// The device buffers of one pipe, all within one allocation.
struct PipeBuffers {
    // With a null `memory`, only `bytes` is of use.
    PipeBuffers(const MemoryPlan& plan, std::byte* memory);

    std::span<std::byte> packed;
    std::span<PackedPart> packed_parts;
    std::span<Letter> letters, codons;
    std::span<DeviceRun> runs;
    std::span<AmbiguityRun> ambiguities;
    std::uint64_t most_segments = 0, most_residues = 0;  // Of a chunk, without warm-ups.

    // All that follows serves the full scan alone. Seeds and sites cut this memory their own way.
    std::span<std::byte> work_memory;
    std::span<Group> groups;
    std::span<uint2> quads;
    std::span<SegmentShape> shapes;

    std::span<std::uint32_t> rows;
    std::span<std::int8_t> bound_scores;
    std::span<uint4> profile;
    std::span<Strip> strips;
    std::span<Band> bands;
    std::span<StrandLetters> strands;
    std::span<Letter> query_letters;
    std::span<int> thresholds;
    std::span<ScoreRow> matrix;

    PoolView pool{};
    std::span<unsigned> border_locks;
    std::span<uint2> borders;
    std::size_t bytes = 0;
};

}  // namespace strandline::gpu
