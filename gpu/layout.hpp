// How queries and subjects lie in device memory: the terms that host code and kernels share.
#pragma once
#include <cstdint>

#include "align/alignment.hpp"
#include "scan/segments.hpp"

namespace strandline::gpu {

// A lane holds a strip of query rows in registers. kLanes lanes share a segment, and their strips are a tile.
inline constexpr int kLanes = 8;
inline constexpr int kScanThreads = 256;
inline constexpr int kTeams = kScanThreads / kLanes;  // Of lanes, in a block.

// What the two 16-bit halves of a register hold.
enum class Pairing {
    queries,   // Two tapes of queries against one segment: the faster, if there are queries to fill both.
    subjects,  // One tape against two segments.
};

struct TapeShape {
    Pairing pairing = Pairing::queries;
    int rows = 0;  // Of a strip.
    friend constexpr bool operator==(TapeShape, TapeShape) = default;
};
// The scan has a kernel for each. Longer strips would spill registers.
inline constexpr TapeShape kTapeShapes[] = {
    {Pairing::queries, 32}, {Pairing::subjects, 32}, {Pairing::subjects, 24}};
inline constexpr int kMinStripRows = 24, kMaxStripRows = 32;

[[nodiscard]] constexpr int tapes_of(Pairing pairing) { return pairing == Pairing::queries ? 2 : 1; }
[[nodiscard]] constexpr int segments_per_job(Pairing pairing) { return kTeams * 2 / tapes_of(pairing); }

// A tile's profile is [subject letter][vector][lane] of 16 bytes, so that no two lanes share a bank. A lane's
// scores are [row][tape].
inline constexpr int kVectorScores = 8;
inline constexpr int kMaxBoundScore = 127;
inline constexpr int kMaxProfileLetters = kProteinLetters.size() + 1;  // The last is the padding.

[[nodiscard]] constexpr int vectors_per_strip(TapeShape shape) {
    return shape.rows * tapes_of(shape.pairing) / kVectorScores;
}

// Scores by position lie in runs of so many places, which a lane reads at once. A strand begins a run. The
// first run, and what a strand leaves of its last, are padding.
inline constexpr std::uint32_t kScoreRun = 16;

// Strips are indexed by [tile][lane][half].
struct Strip {
    enum class Top : std::uint8_t { edge, warm_up, strip };  // What lies above it.

    std::uint32_t strand = 0;  // Among those on the tape.
    std::uint32_t leader = 0;  // The first of the neighbouring strips that report the same rows.
    Interval rows;             // Those rows, in the strand; empty in a warm-up or in padding.
    Top top = Top::edge;
    bool is_whole = false;  // The strand is short enough to be scored whole.
};

// Tiles that depend on no earlier tile.
struct Band {
    std::uint32_t first_tile, end_tile;
};

// Where the letters or scores of a strand that can be scored whole lie; empty for a longer one.
using StrandLetters = Interval;

// The packed letters of a chunk, from one of its packing units up to the next part's.
struct PackedPart {
    const std::uint32_t* words;
    std::uint32_t first_unit;
};

// A SegmentRun, counted from the start of its chunk.
struct DeviceRun {
    std::int64_t first_letter;  // Negative if the subject begins in an earlier chunk.
    std::uint32_t first_segment, first_subject, subject_length;
    Interval window;
    int frame;
};

// The scan reads a group of segments as quads: [quad][letter pair][segment of the quad] of two bytes, with
// kLanes pairs of padding on either side. A warp thus reads one short stretch of memory in each step.
inline constexpr int kQuad = 32 / kLanes, kGroupSegments = 2 * kTeams;

struct Group {
    std::uint32_t offset;  // In letter pairs of a quad.
    std::uint32_t pairs;   // Of each quad, padding included.

    // Where the quad of one of the group's segments begins.
    [[nodiscard]] constexpr std::uint32_t first_pair_of(std::uint32_t segment) const {
        return offset + segment % kGroupSegments / kQuad * pairs;
    }
};

struct SegmentShape {
    std::uint16_t length;
    bool warms_up;
    bool is_whole;  // The subject is short enough to be scored whole.
};

// The scan looks at its maxima after every span of columns. Warm-ups are whole spans.
inline constexpr int kSpanColumns = 256;
static_assert(kWarmUpUnit % kSpanColumns == 0);
inline constexpr std::uint32_t kMaxWindow = 8192;

// A strip whose bound reached its threshold in one span of one segment.
struct Flag {
    std::uint32_t strip : 24, span : 8;
    std::uint32_t segment;
};
// The most that one strip of one job can raise.
inline constexpr std::uint32_t kFlagsPerStrip = kTeams * (kMaxWindow / kSpanColumns + 1);

struct WholePair {
    std::uint32_t strand, segment;
};

// A Candidate, counted from the start of its tape and chunk.
struct Found {
    std::uint32_t strand, subject;
    int frame, score;
    Region region;
};

struct Counters {
    unsigned long long flags;  // More than the pool's capacity if it overflowed.
    unsigned long long rescored_cells;
    unsigned next_job, pairs, next_pair, found;
};

}  // namespace strandline::gpu
