// The kernels, in the order in which a chunk meets them. No call waits for the device.
#pragma once
#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "gpu/layout.hpp"
#include "scan/chunk_source.hpp"
#include "scoring/scoring.hpp"

namespace strandline::gpu {

struct ChunkLetters {
    const Letter* letters;  // Unpacked.
    const DeviceRun* runs;
    std::uint32_t run_count, segment_count;
    const Letter* codons;  // GeneticCode::table(), for translated runs.
};

struct ChunkView {
    ChunkLetters stored;
    const Group* groups;
    std::uint32_t group_count;
    uint2* quads;
    SegmentShape* shapes;  // Of every place in every group.
    Letter padding;        // The first code past the alphabet of the alignments.
    std::uint32_t warm_up, whole_length;
};

// Has the score of a place against a subject letter at place * place_step + letter * letter_step.
struct ScoreTable {
    const std::int8_t* scores;
    std::uint32_t place_step, letter_step;
};

struct TapeView {
    TapeShape shape;
    const uint4* profile;
    const Strip* strips;
    const Band* bands;
    std::uint32_t band_count;
    const StrandLetters* strands;
    const Letter* letters;
    const int* thresholds;  // Of each strand, against this chunk.
};

// Every array but `seen` has `capacity` places.
struct PoolView {
    std::uint32_t capacity;
    Flag* flags;
    unsigned long long* seen;  // A hash set of 2 * capacity keys.
    WholePair* pairs;
    Found* found;
    Counters* counters;
};

// Memory in which blocks or warps hand a row of the matrix on to their next pass.
struct Borders {
    uint2* data;
    std::size_t stride;  // For each block or warp.
};

// Job j is band j % band_count against the (j / band_count)th share of segments_per_job segments.
struct ScanPart {
    Range jobs;
    Interval strips;  // Only these raise flags.
};

struct BoundCosts {
    int divisor;  // BoundScoring::divisor.
    int first;    // Of a gap's first letter.
    int decay;    // Of a gap, from block to block; at most `first`.
};

struct ProfileLaunch {
    TapeShape shape;
    std::uint32_t tiles;
    int letters;                // Of subjects, with the padding.
    const std::uint32_t* rows;  // Tape::rows.
    ScoreTable table;           // BoundScoring::scores or Tape::scores.
    uint4* profile;
};

struct ScanLaunch {
    ChunkView chunk;
    TapeView tape;
    PoolView pool;
    Borders borders;
    unsigned* border_locks;  // All 0. A block holds one border while it runs.
    std::uint32_t border_count;
    ScanPart part;
    BoundCosts costs;
};

struct RescoreLaunch {
    ChunkView chunk;
    TapeView tape;
    PoolView pool;
    Borders borders;
    const ScoreRow* matrix;  // Null if the strands have scores by position.
    ScoreTable by_position;
    GapCosts gaps;
};

inline constexpr int kScanBlocksPerProcessor = 2;
inline constexpr int kRescoreWarpsPerBlock = 4, kRescoreBlocksPerProcessor = 4;

// The border that a block of the scan needs for segments of up to `length` letters.
[[nodiscard]] constexpr std::size_t scan_border_stride(std::uint32_t length) {
    return std::size_t{(length + 1) / 2 + 2 * kLanes} * kTeams;
}

// Fails if this build holds no code for the current device. Else sets the architecture that its code was
// compiled for, such as 90.
[[nodiscard]] cudaError_t load_kernels(int& code_version);

// Gathers `count` letters, and writes whole packing units.
void unpack_async(std::span<const PackedPart> parts, std::uint64_t count, Alphabet alphabet, Letter* letters,
                  cudaStream_t stream);
void apply_ambiguities_async(const AmbiguityRun* runs, std::uint32_t count, Letter* letters,
                             cudaStream_t stream);
// Fills chunk.quads and chunk.shapes.
void arrange_async(const ChunkView& chunk, cudaStream_t stream);

// `dpx` chooses the arithmetic (packed_scores.cuh), which must be the same in these two.
void build_profile_async(const ProfileLaunch& launch, bool dpx, cudaStream_t stream);
// Raises the flags. There may be more blocks than borders, but not than jobs.
void scan_async(const ScanLaunch& launch, bool dpx, int blocks, cudaStream_t stream);
// Turns flags into pool.found: regions of long pairs, and exact scores of the others that reach their
// threshold. Does nothing if the pool overflowed.
void rescore_async(const RescoreLaunch& launch, int blocks, cudaStream_t stream);

}  // namespace strandline::gpu
