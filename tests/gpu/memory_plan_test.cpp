// Needs CUDA's headers, but no GPU.
#include "gpu/memory_plan.hpp"

#include <gtest/gtest.h>

#include <bit>

#include "common/errors.hpp"
#include "common/random_sequences.hpp"
#include "gpu/chunk_layout.hpp"
#include "gpu/resident_pages.hpp"
#include "gpu/tape.hpp"

namespace strandline::gpu {
namespace {

using namespace strandline::testing;

constexpr std::uint64_t kMiB = 1 << 20;

// Subjects without letters, in any order of length.
class LengthCatalog final : public SubjectCatalog {
public:
    LengthCatalog(Alphabet alphabet, const std::vector<std::uint32_t>& lengths) : alphabet_(alphabet) {
        for (const std::uint32_t length : lengths)
            totals_.add(runs_.emplace_back(LengthRun{totals_.count, totals_.letters, 1, length}));
    }

    [[nodiscard]] Alphabet alphabet() const override { return alphabet_; }
    [[nodiscard]] SubjectTotals totals() const override { return totals_; }
    [[nodiscard]] LengthRun run_from(std::uint64_t subject) const override { return runs_.at(subject); }
    [[nodiscard]] std::string title(std::uint64_t /*subject*/) const override { return ""; }
    [[nodiscard]] std::uint64_t input_position(std::uint64_t subject) const override { return subject; }
    [[nodiscard]] std::uint64_t subject_at(std::uint64_t position) const override { return position; }
    [[nodiscard]] IdMatch match(std::string_view /*id*/) const override { return {}; }

private:
    Alphabet alphabet_;
    std::vector<LengthRun> runs_;
    SubjectTotals totals_;
};

TEST(MemoryPlan, StaysWithinAnyDevice) {
    for (const Alphabet alphabet : {Alphabet::protein, Alphabet::dna}) {
        for (std::uint64_t memory = 64 * kMiB; memory < (200ULL << 30);
             memory += std::bit_floor(memory) / 8) {
            for (const std::uint64_t letters : {std::uint64_t{1}, 100 * kMiB, std::uint64_t{1} << 46}) {
                SCOPED_TRACE(std::to_string(memory / kMiB) + " MiB for " + std::to_string(letters));
                const auto longest = static_cast<std::uint32_t>(std::min(letters, 1000 * kMiB));
                const MemoryPlan plan = plan_memory(alphabet, {1, letters, 1, longest}, {memory, 132}, 1, {});
                ASSERT_LE(plan.aligner_bytes + plan.pipes * PipeBuffers(plan, nullptr).bytes, memory);
                ASSERT_GE(plan.pool_capacity, kFlagsPerStrip);
                ASSERT_GE(plan.tape_rows, kMaxWholeLength + kQueryWindow);
                // At least one block of each kernel can run.
                ASSERT_GE(plan.border_cells, scan_border_stride(kMaxWindow));
                ASSERT_GE(plan.border_cells, std::uint64_t{kMaxWholeLength} * kRescoreWarpsPerBlock);
            }
        }
    }
}

TEST(MemoryPlan, RefusesWhatCannotFit) {
    const SubjectTotals database{1000, 1'000'000, 1000, 1000};
    EXPECT_MENTIONS(error_of(
                        [&] {
                            std::ignore = plan_memory(Alphabet::dna, database, {63 * kMiB, 132}, 1, {});
                        },
                        Fault::gpu),
                    "63 MiB can be used");
    EXPECT_MENTIONS(error_of(
                        [&] {
                            std::ignore = plan_memory(Alphabet::dna, database, {64 * kMiB, 132}, 1,
                                                      {.chunk_letters = 20 * kMiB});
                        },
                        Fault::gpu),
                    "chunks of this size");
}

void expect_fits(const Chunk& chunk, const PipeBuffers& buffers, ResidentPages& pages) {
    ASSERT_LE(in_whole_units(chunk.letter_count()), buffers.letters.size());
    ASSERT_LE(pages.plan(chunk, buffers.packed).reads.size(), buffers.packed_parts.size());
    const ChunkLayout layout = lay_out(chunk);
    ASSERT_LE(layout.runs.size(), buffers.runs.size());
    ASSERT_LE(layout.groups.size(), buffers.groups.size());
    ASSERT_LE(layout.groups.size() * kGroupSegments, buffers.shapes.size());
    ASSERT_LE(layout.quad_pairs, buffers.quads.size());
}

TEST(MemoryPlan, BuffersHoldEveryChunkOfAnySet) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const Alphabet stored = seed % 3 == 0 ? Alphabet::protein : Alphabet::dna;
        const int longest = std::array{4, 200, 9000, 200'000}[seed / 3 % 4];
        std::vector<std::uint32_t> lengths(std::min(50'000, 8'000'000 / longest));
        // In the later cases every other subject is left out, and is so long that each of the rest is a part.
        std::vector<std::uint64_t> left_out;
        for (std::size_t i = 0; i < lengths.size(); ++i) {
            lengths[i] = between(random, 1, longest);
            if (seed < 12 || i % 2 == 0) continue;
            lengths[i] += 2 * kLongestGapRead;
            left_out.push_back(i);
        }
        const LengthCatalog catalog(stored, lengths);
        const SubjectSet subjects = SubjectSet(catalog).without(left_out);
        const MemoryPlan plan =
            plan_memory(stored, catalog.totals(), {64 * kMiB, 132}, 1,
                        seed % 2 ? GpuOptions{.window_length = 1024, .chunk_letters = kMiB} : GpuOptions{});
        const auto memory = std::make_unique_for_overwrite<std::byte[]>(PipeBuffers(plan, nullptr).bytes);
        const PipeBuffers buffers(plan, memory.get());
        ResidentPages pages(stored, catalog.totals().letters);
        ChunkPlanner planner(
            subjects, chunk_shape(plan, seed % 3 == 1 ? Alphabet::dna : Alphabet::protein, kMaxWholeLength));
        for (Chunk chunk; planner.next(chunk);) expect_fits(chunk, buffers, pages);
    }
}

}  // namespace
}  // namespace strandline::gpu
