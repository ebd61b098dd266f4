#include <gtest/gtest.h>

#include "common/planted_hits.hpp"
#include "common/seed_check.hpp"
#include "gpu/gpu_scanner.hpp"
#include "gpu/needs_gpu.hpp"
#include "scan/cpu/cpu_scanner.hpp"

namespace strandline {
namespace {

using namespace strandline::testing;

class GpuSeeds : public NeedsGpu {};

TEST_F(GpuSeeds, ChooseThePairsThatThePlainRulesDo) {
    std::size_t kept = 0, lost = 0;
    for (unsigned seed = 0; seed < 30; ++seed) {
        SCOPED_TRACE(seed);
        const SeedCheck check(seed);
        const GpuOptions options{.devices = std::vector(1 + seed % 2, 0),
                                 .memory = (seed % 4 < 2 ? 1 : 4) * kLeastMemory,
                                 .chunk_letters = seed % 5 < 2 ? 2000U : 0U};
        const auto [some_kept, some_lost] = check.run(*make_gpu_scanner(check.database(), pool, options),
                                                      pool, seed % 7 == 3 ? 20'000 : 1 << 30);
        kept += some_kept;
        lost += some_lost;
    }
    EXPECT_GT(kept, 1000);
    EXPECT_GT(lost, 400);
}

// There are more queries than a pass takes, and more pairs than the pool holds.
TEST_F(GpuSeeds, LoseNothingWhenThePoolIsFull) {
    const GpuOptions options{.devices = {0}, .memory = kLeastMemory, .pool_capacity = 1};
    expect_all_pairs_of_copies(
        10'000, 9, [&](const Database& database) { return make_gpu_scanner(database, pool, options); }, pool,
        1 << 30);
}

// The index of such queries outgrows the pipe's memory, and their pairs need the widest teams and borders.
TEST_F(GpuSeeds, GiveTheRowsOfTheCpuForLargeProteins) {
    std::mt19937 random(1);
    Sequences queries, subjects;
    for (const std::size_t length : {40'960, 9'000, 1'500}) {
        queries.push_back(random_letters(random, Alphabet::protein, length));
        subjects.push_back(
            mutate(random, Alphabet::protein, Letters(queries.back()).first(length - 1000), 40));
    }
    while (queries.size() < 400) queries.push_back(random_letters(random, Alphabet::protein, 1500));
    const auto database = database_of(subjects, Alphabet::protein);
    const SearchOptions options{
        .scoring = make_scoring(Alphabet::protein), .max_hsps = 1, .evalue = 1e-9, .seeds = SeedLevel::fast};
    Engine on_cpu(*database, make_cpu_scanner(*database, pool), pool);
    const std::vector<std::string> expected = rows_of(results_of(on_cpu, options, queries));
    EXPECT_EQ(expected.size(), 3);
    for (const std::uint64_t memory : {kLeastMemory, 4 * kLeastMemory, 16 * kLeastMemory}) {
        Engine on_gpu(*database, make_gpu_scanner(*database, pool, {.devices = {0}, .memory = memory}), pool);
        EXPECT_EQ(rows_of(results_of(on_gpu, options, queries)), expected) << memory;
    }
}

TEST_F(GpuSeeds, GiveTheRowsOfTheCpuInEveryMode) {
    for (const SearchMode mode :
         {SearchMode::blastp, SearchMode::blastx, SearchMode::tblastn, SearchMode::tblastx}) {
        PlantedSearch search = plant_hits(mode, 1, 45'000);
        Engine on_cpu(*search.database, make_cpu_scanner(*search.database, pool), pool),
            on_gpu(*search.database,
                   make_gpu_scanner(*search.database, pool, {.devices = {0}, .memory = 2 * kLeastMemory}),
                   pool);
        for (const SeedLevel level : kSeedLevels) {
            search.options.seeds = level;
            const std::vector<std::string> expected =
                rows_of(results_of(on_cpu, search.options, search.queries));
            EXPECT_GT(expected.size(), 100);
            EXPECT_EQ(rows_of(results_of(on_gpu, search.options, search.queries)), expected);
        }
    }
}

}  // namespace
}  // namespace strandline
