#include <gtest/gtest.h>

#include "common/site_check.hpp"
#include "gpu/gpu_scanner.hpp"
#include "gpu/needs_gpu.hpp"

namespace strandline::testing {
namespace {

class GpuSites : public NeedsGpu {};

TEST_F(GpuSites, AreThoseOfBruteForce) {
    for (unsigned seed = 0; seed < 48; ++seed) {
        SCOPED_TRACE(seed);
        const SiteCheck check(seed, 60'000);
        const GpuOptions options{.devices = std::vector(1 + seed / 24, 0),
                                 .memory = kLeastMemory,
                                 .window_length = seed % 5 < 3 ? 1024U : 0U,
                                 .chunk_letters = seed % 7 < 3 ? 5000U : 0U};
        EXPECT_EQ(check.by_search(make_gpu_scanner(check.database(), pool, options), pool),
                  check.by_brute_force());
    }
}

// Every row of every word has a find, for each of the strands.
TEST_F(GpuSites, AreAllFoundWhenThePoolIsFull) {
    constexpr std::size_t kSubjects = 70, kLength = 6000;
    Sequences subjects(kSubjects, std::vector<Letter>(kLength, 0));
    const auto database = database_of(subjects, Alphabet::dna);
    Engine engine(
        *database,
        make_gpu_scanner(*database, pool, {.devices = {0}, .memory = kLeastMemory, .pool_capacity = 1}),
        pool);
    const SearchOptions options{
        .mode = SearchMode::blastn, .scoring = make_scoring(Alphabet::dna), .top = 0, .max_mismatches = 1};
    const Sequences queries{std::vector<Letter>(30, 0), std::vector<Letter>(31, 3),
                            std::vector<Letter>(32, 0)};
    for (const QueryResult& result : results_of(engine, options, queries)) {
        ASSERT_EQ(result.hits.size(), kSubjects);
        for (const Hit& hit : result.hits)
            EXPECT_EQ(hit.hsps.size(), kLength + 1 - result.query.letters.size());
    }
    EXPECT_GT(engine.scanner().report().costs.pool_overflows, 2);
}

}  // namespace
}  // namespace strandline::testing
