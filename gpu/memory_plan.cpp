#include "gpu/memory_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/resident_pages.hpp"
#include "gpu/resources.hpp"
#include "gpu/tape.hpp"
#include "scan/bound_scoring.hpp"
#include "support/error.hpp"

namespace strandline::gpu {
namespace {

constexpr std::uint64_t kMebi = 1 << 20;
constexpr std::uint64_t kMinMemory = 64 * kMebi;
// Holds the longest strand that is scored whole, with its warm-ups.
constexpr std::uint64_t kMinTapeRows = kMaxWholeLength + 3 * kQueryWindow;
constexpr std::uint64_t kLeastTapeBytes = 12 * kMebi;  // About what such a tape takes.

}  // namespace

ChunkShape chunk_shape(const MemoryPlan& plan, Alphabet aligned, std::uint32_t whole_pair_limit) {
    return {.windowing = {plan.window_length, warm_up_for(aligned, plan.window_length)},
            .translated = aligned != plan.alphabet,
            .whole_length = std::min(whole_pair_limit, kMaxWholeLength),
            .letters = plan.chunk_letters,
            .segments = plan.chunk_segments};
}

PipeBuffers::PipeBuffers(const MemoryPlan& plan, std::byte* memory) {
    BufferCutter cutter(memory);
    const auto take = [&](auto& buffer, std::size_t count) { cutter.take(buffer, count); };
    const auto take_array = [&]<class T>(T*& array, std::size_t count) {
        std::span<T> buffer;
        take(buffer, count);
        array = buffer.data();
    };

    // A chunk passes its limits by one subject or window, and six frames hold twice a chunk's letters.
    const std::uint64_t stored = plan.chunk_letters + kMaxWholeLength + 8 * kMaxWindow;
    const std::uint64_t frames = plan.alphabet == Alphabet::dna ? kFrames.size() : 1;
    const std::uint64_t residues = plan.alphabet == Alphabet::dna ? 2 * stored : stored;
    const std::uint32_t warm_up = warm_up_for(Alphabet::protein, plan.window_length);
    const std::uint64_t later_windows = residues / (plan.window_length - warm_up) + frames;
    const std::uint64_t segments = plan.chunk_segments + 2 * kMaxWholeLength / kSpanColumns + kGroupSegments;
    take(packed, packed_bytes(stored + kPackingUnit, plan.alphabet));
    // Each segment may have a part of its own, which the end of a page may cut.
    take(packed_parts, 2 * segments + stored / kPageLetters);
    take(letters, stored + kPackingUnit);
    take(codons, 16 * 16 * 16);
    take(runs, segments);
    take(ambiguities, 1 << 14);
    most_segments = segments;
    most_residues = residues;

    const std::size_t before_work = cutter.bytes();
    take(groups, segments / kGroupSegments + 1);
    // Segments are sorted, so that the padding of all groups to their longest adds up to one more group.
    const std::uint64_t columns = residues + later_windows * warm_up + segments * (4 * kLanes + 1) +
                                  std::uint64_t{kGroupSegments} * plan.window_length;
    take(quads, columns / (2 * kQuad) + 1);
    take(shapes, segments + kGroupSegments);

    // Bands are at least half full, but for the last.
    const std::uint64_t row_count = 2 * plan.tape_rows + 2 * std::uint64_t{kQueryWindow};
    const std::uint64_t strip_count = 2 * row_count / kMinStripRows;
    take(rows, row_count);
    take(bound_scores, (plan.tape_rows + kScoreRun) * kMaxProfileLetters);
    take(profile, row_count * kMaxProfileLetters / kVectorScores);
    take(strips, strip_count);
    take(bands, strip_count / kLanes);
    take(strands, plan.tape_rows / kMaxStripRows + 1);
    take(thresholds, plan.tape_rows / kMaxStripRows + 1);
    take(query_letters, plan.tape_rows);
    take(matrix, kMaxLetters);

    pool.capacity = plan.pool_capacity;
    take_array(pool.flags, pool.capacity);
    take_array(pool.seen, 2 * std::size_t{pool.capacity});
    take_array(pool.pairs, pool.capacity);
    take_array(pool.found, pool.capacity);
    take_array(pool.counters, 1);
    take(border_locks, plan.scan_blocks);
    take(borders, plan.border_cells);
    bytes = cutter.bytes();
    if (memory != nullptr) work_memory = {memory + before_work, bytes - before_work};
}

void require_memory(std::uint64_t bytes) {
    if (bytes < kMinMemory)
        throw Error(Fault::gpu,
                    fmt::format("too little GPU memory: {} MiB can be used, and a search needs {} MiB",
                                bytes / kMebi, kMinMemory / kMebi));
}

MemoryPlan plan_memory(Alphabet alphabet, const SubjectTotals& database, DeviceSize smallest,
                       std::size_t workers, const GpuOptions& options) {
    require_memory(smallest.memory);
    const std::uint64_t letters = database.letters;
    const auto or_else = [](auto chosen, std::uint64_t usual) { return chosen != 0 ? chosen : usual; };

    MemoryPlan plan;
    plan.alphabet = alphabet;
    // A third pipe covers the moments in which two drain together.
    plan.pipes = smallest.memory < 2 * kMinMemory ? 2 : 3;
    // The aligner's speed follows its memory more closely than the scan's does.
    plan.aligner_bytes =
        std::min(kMinMemory / 16 + (smallest.memory - kMinMemory) / 4, 2048 * kMebi + smallest.memory / 20);
    const std::uint64_t budget = (smallest.memory - plan.aligner_bytes) / plan.pipes;
    // Several chunks for each pipe let copies, and the last blocks of each kernel, overlap other work.
    const std::uint64_t even_share = std::clamp(letters / (3 * plan.pipes * workers), 2 * kMebi, 24 * kMebi);
    plan.chunk_letters =
        or_else(options.chunk_letters,
                std::min({even_share, letters + kLongestGapRead,
                          (budget - kLeastTapeBytes) / (plan.alphabet == Alphabet::dna ? 12 : 10)}));

    plan.chunk_segments = std::max<std::uint64_t>(plan.chunk_letters / 128, 1 << 14);
    plan.window_length = or_else(options.window_length, kMaxWindow);

    plan.tape_rows = std::clamp(budget / 2048, kMinTapeRows, 2 * kMebi);
    plan.pool_capacity = std::max<std::uint64_t>(
        or_else(options.pool_capacity, std::min(budget / 640, kMebi)), kFlagsPerStrip);

    const std::uint32_t longest = std::min(database.longest, plan.window_length);
    plan.scan_blocks = smallest.processors * kScanBlocksPerProcessor;
    const std::uint64_t scan_cells = scan_border_stride(longest) * plan.scan_blocks;
    const std::uint64_t rescore_cells =
        std::uint64_t{kMaxWholeLength} * smallest.processors * kRescoreWarpsPerBlock;
    const std::uint64_t taken = PipeBuffers(plan, nullptr).bytes + kBufferAlignment;
    if (taken + budget / 8 > budget) throw Error(Fault::gpu, "too little GPU memory for chunks of this size");
    plan.border_cells = std::min(std::max(scan_cells, rescore_cells), (budget - taken) / sizeof(uint2));
    return plan;
}

}  // namespace strandline::gpu
