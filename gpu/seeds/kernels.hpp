// The kernels of the protein seeds, in the order in which they run. No call waits for the device.
#pragma once
#include "gpu/kernels.hpp"
#include "scan/protein_seeds/text.hpp"

namespace strandline::gpu {

using protein_seeds::SeedRules;
using protein_seeds::SegmentPair;
using protein_seeds::TextSegment;

// The groups of so many letters fill a word, the first in its lowest bits.
inline constexpr std::uint32_t kGroupsPerWord = 16;

// Each buffer is cut to the text that it holds.
struct TextView {
    std::span<Letter> bytes;
    std::span<TextSegment> segments;
    std::span<unsigned long long> groups;
    std::span<std::uint32_t> owners;  // The segment that has letters in each block, if any has.
};

// A shape's buckets follow those of the shape before. Bucket b has places[starts[b]] ... places[starts[b + 1]
// - 1].
struct IndexView {
    int bucket_bits = 0;
    std::span<std::uint32_t> starts, places;
    std::span<std::byte> scratch;
};

struct QueryView {
    TextView text;
    IndexView index;
    std::span<int> thresholds;  // Of each segment.
    std::span<ScoreRow> matrix;
};

// The sizes of the teams of lanes that score a pair, largest first.
inline constexpr int kTeamSizes = 4;

struct PairCounters {
    unsigned long long cells;
    unsigned pairs;  // More than the pool's capacity if it overflowed.
    unsigned found;
    struct Scoring {
        unsigned pairs_by_team[kTeamSizes];
        unsigned next_task;
    } scoring;
};

// Every array but `seen` and `scratch` has `capacity` places.
struct PairPool {
    std::uint32_t capacity = 0;
    std::span<unsigned long long> seen;  // A KeySet of the pairs.
    std::span<SegmentPair> pairs, found;
    std::span<std::uint16_t> sort_keys[2];
    std::span<std::uint32_t> order[2];
    std::span<std::byte> scratch;
    std::span<PairCounters> counters;
};

struct ChunkSides {
    QueryView queries;
    TextView subjects;
    PairPool pool;
};

inline constexpr int kScoringWarpsPerBlock = 8, kScoringBlocksPerProcessor = 2;

[[nodiscard]] std::size_t index_scratch_bytes(std::size_t buckets);
[[nodiscard]] std::size_t sort_scratch_bytes(std::uint32_t pairs);

// Fills text.bytes.
void write_subjects_async(const ChunkLetters& chunk, const TextView& text, cudaStream_t stream);
// Fills text.groups and text.owners.
void group_text_async(const TextView& text, const SeedRules& rules, std::uint8_t no_group,
                      cudaStream_t stream);
void build_index_async(const QueryView& queries, const SeedRules& rules, cudaStream_t stream);

// Empties the pool, and adds the pairs that the rules choose for these places of the subjects' text.
void choose_pairs_async(const ChunkSides& sides, const SeedRules& rules, Interval places, int processors,
                        cudaStream_t stream);
// Adds to pool.found those of these pairs that reach their thresholds. A warp's border must hold the shorter
// side of every pair.
void score_pairs_async(const ChunkSides& sides, Interval pairs, GapCosts gaps, Borders borders, int blocks,
                       cudaStream_t stream);
// Adds to the pairs the other frames of the whole sequences that were found.
void add_other_frames_async(const ChunkSides& sides, int processors, cudaStream_t stream);

}  // namespace strandline::gpu
