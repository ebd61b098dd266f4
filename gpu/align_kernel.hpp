// The kernel that aligns whole pairs, and the terms that it shares with the host.
#pragma once
#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "align/pair_search.hpp"

namespace strandline::gpu {

// A warp computes one tile of a pair's matrix at a time. A lane holds kLaneRows query rows, and runs one
// column behind the lane above it.
inline constexpr std::uint32_t kLaneRows = 8, kTileRows = 32 * kLaneRows, kTileColumns = 256;
inline constexpr std::uint32_t kTileSteps = kTileColumns + 32;
inline constexpr std::uint32_t kStepsPerWord = 32 / kLaneRows;  // Of claims, which are a bit for each cell.

inline constexpr std::uint32_t kLongestAligned = 1 << 16;
inline constexpr int kHighestAligned = 1 << 29;  // A score; differences from it stay within 32 bits.

struct alignas(16) ShortScoreRow {
    std::int16_t scores[kMaxLetters];
};

struct AlignTask {
    std::uint32_t query, query_length;  // Among the launch's letters, where masked ones carry kMaskedBit.
    std::uint32_t subject, subject_length;
    std::uint32_t first_score_row;
    GapCosts gaps;
    int min_score;
    std::uint32_t max_alignments;
    Alphabet alphabet;
    bool is_by_position;  // A query position, and not its letter, chooses the row of scores.
    bool has_mask;
    bool is_for_host;  // The kernel leaves it alone.
};

struct TileState {
    enum class Claims : std::uint8_t { none, some, all };

    int score;             // Of the best cell,
    std::uint16_t column;  // and the first column of the pair that has it.
    bool is_stale;
    Claims claims;
};

// How a pair is cut into tiles, and where its block keeps what, in bytes.
struct PairShape {
    constexpr PairShape(std::uint32_t query_length, std::uint32_t subject_length)
        : rows((query_length + kTileRows - 1) / kTileRows),
          columns((subject_length + kTileColumns - 1) / kTileColumns),
          width((subject_length + columns - 1) / columns) {}

    [[nodiscard]] constexpr std::uint32_t tiles() const { return rows * columns; }
    // A pair with more is left to the host.
    [[nodiscard]] constexpr std::uint32_t most_alignments() const {
        return std::min(64 * tiles(), std::uint32_t{kMaxPairAlignments});
    }

    static constexpr std::size_t kTraceBytes = std::size_t{kTileSteps} * 32 * sizeof(std::uint32_t);
    static constexpr std::size_t kClaimBytes = kTraceBytes / kStepsPerWord;
    static constexpr std::size_t kBorderBytes = kTileRows * sizeof(int2);
    static constexpr std::size_t kPathBytes = (kTileRows + kTileColumns) * sizeof(std::uint32_t);

    // The trace of one tile comes first. The rest has a part for each tile.
    [[nodiscard]] constexpr std::size_t claims() const { return kTraceBytes; }
    [[nodiscard]] constexpr std::size_t right_borders() const { return claims() + tiles() * kClaimBytes; }
    [[nodiscard]] constexpr std::size_t bottom_borders() const {
        return right_borders() + tiles() * kBorderBytes;
    }
    [[nodiscard]] constexpr std::size_t path() const { return bottom_borders() + tiles() * kBorderBytes; }
    [[nodiscard]] constexpr std::size_t path_rows() const { return path() + (tiles() + 1) * kPathBytes; }
    [[nodiscard]] constexpr std::size_t boxes() const {
        return path_rows() + tiles() * kTileColumns * sizeof(std::uint32_t);
    }
    [[nodiscard]] constexpr std::size_t states() const {
        return boxes() + most_alignments() * sizeof(Region);
    }
    [[nodiscard]] constexpr std::size_t bytes() const {
        constexpr std::size_t kAlignment = 256;
        return (states() + tiles() * sizeof(TileState) + kAlignment - 1) / kAlignment * kAlignment;
    }

    std::uint32_t rows, columns;  // In tiles.
    std::uint32_t width;          // Of all tiles but the last, which is no sliver.
};
static_assert(kTileRows == kTileColumns, "the two borders of a tile have one size");

inline constexpr std::uint32_t kNoAlignment = ~0U;

// In the output, which is counted in words of 32 bits. Its runs follow it.
struct FoundAlignment {
    std::uint32_t previous;  // Of the same task.
    std::uint32_t runs;
    int score;
    Region box;
};
inline constexpr std::uint32_t kFoundWords = sizeof(FoundAlignment) / sizeof(std::uint32_t);

[[nodiscard]] constexpr std::uint32_t packed_run(EditRun run) {
    return run.length << 2 | static_cast<std::uint32_t>(run.edit);
}
[[nodiscard]] constexpr EditRun unpacked_run(std::uint32_t word) {
    return {static_cast<Edit>(word & 3), word >> 2};
}

struct TaskResult {
    std::uint32_t last_alignment;
    std::uint32_t alignments;
    // The host must align the pair: it has too many alignments for the memory, or an alignment lies behind a
    // masked one.
    bool is_for_host;
};

// The warps of a block, which share one pair. The larger the pair, the larger its team.
inline constexpr int kTeamSizes = 3;
inline constexpr int kTeamWarps[kTeamSizes] = {8, 3, 1};

struct AlignCounters {
    unsigned long long output_words = 0;          // More than there is room for if some tasks found none.
    unsigned next_task[kTeamSizes] = {};          // Of the launches that share an output.
    unsigned long long began = ~0ULL, ended = 0;  // The first block and the last, in nanoseconds.
};

// Block b begins with task b, and then takes tasks from the counter. They come largest first, so its memory,
// which begins at work + work_offsets[b], serves for all.
struct AlignLaunch {
    const AlignTask* tasks;
    std::uint32_t task_count;
    const Letter* letters;
    const ShortScoreRow* score_rows;
    std::byte* work;
    const std::size_t* work_offsets;
    TaskResult* results;
    std::uint32_t* output;
    std::uint32_t output_capacity;
    AlignCounters* counters;
    unsigned* next_task;  // Among those.
};

// How the current device runs one size of team.
struct TeamLimits {
    int warps;   // Fewer than wished for if shared memory is small.
    int blocks;  // That a processor holds.
};
using AlignLimits = std::array<TeamLimits, kTeamSizes>;

// Readies the kernel on the current device.
[[nodiscard]] cudaError_t prepare_aligner(AlignLimits& limits);

// Returns what reference_alignments does.
void align_async(const AlignLaunch& launch, int blocks, int warps, cudaStream_t stream);

}  // namespace strandline::gpu
