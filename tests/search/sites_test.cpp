#include <gtest/gtest.h>

#include "common/every_target.hpp"
#include "common/site_check.hpp"
#include "scan/cpu/cpu_scanner.hpp"

namespace strandline::testing {
namespace {

SearchOptions options_for_sites(unsigned mismatches) {
    return {.mode = SearchMode::blastn,
            .scoring = make_scoring(Alphabet::dna),
            .top = 0,
            .evalue = std::numeric_limits<double>::infinity(),
            .max_mismatches = mismatches};
}

TEST(Sites, AreThoseOfBruteForce) {
    ThreadPool pool(2);
    for (unsigned seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        const SiteCheck check(seed, 15'000);
        const std::vector<SiteCheck::Site> expected = check.by_brute_force();
        ASSERT_GT(expected.size(), 50);
        on_every_target([&] {
            EXPECT_EQ(
                check.by_search(make_cpu_scanner(check.database(), pool), pool, seed % 2 ? 1 << 16 : 1 << 30),
                expected);
        });
    }
}

// The first has more windows than a chunk, and the second more sites than a pair may have alignments.
TEST(Sites, AreAllFoundInLongSubjects) {
    constexpr std::size_t kPeriod = 1009, kCopies = 4500, kRun = 120'000;
    std::mt19937 random(1);
    const std::vector<Letter> unit = random_gene(random, kPeriod);
    Sequences subjects{{}, std::vector<Letter>(kRun, 0)};
    for (std::size_t i = 0; i < kCopies; ++i)
        subjects[0].insert(subjects[0].end(), unit.begin(), unit.begin() + kPeriod);
    const auto database = database_of(subjects, Alphabet::dna);
    ThreadPool pool(2);
    Engine engine(*database, make_cpu_scanner(*database, pool), pool);
    const std::vector<QueryResult> results = results_of(
        engine, options_for_sites(1), {{unit.begin(), unit.begin() + 300}, std::vector<Letter>(20, 3)});
    EXPECT_EQ(results.at(0).hits.at(0).hsps.size(), kCopies);
    EXPECT_EQ(results.at(1).hits.at(0).hsps.size(), kRun - 19);
    EXPECT_FALSE(results.at(1).capped);
}

TEST(Sites, HaveEValuesThatCountTheSitesOfChance) {
    std::mt19937 random(2);
    Sequences subjects{std::vector<Letter>(400'000)};
    for (Letter& base : subjects.front()) base = random() % kPlainBases;
    const auto database = database_of(subjects, Alphabet::dna);
    ThreadPool pool(1);
    Engine engine(*database, make_cpu_scanner(*database, pool), pool);
    const std::vector<QueryResult> results =
        results_of(engine, options_for_sites(2), {encode("ACGRTNGB", Alphabet::dna)});
    const std::vector<Hsp>& sites = results.at(0).hits.at(0).hsps;
    EXPECT_NEAR(sites.front().evalue, 800'000.0 / 1024 / 2 * 3 / 4, 1e-6);
    for (const std::uint32_t mismatches : {0, 1, 2}) {
        const auto end =
            std::ranges::find_if(sites, [&](const Hsp& site) { return site.identities < 8 - mismatches; });
        EXPECT_NEAR(static_cast<double>(end - sites.begin()) / std::prev(end)->evalue, 1, 0.15) << mismatches;
    }
}

}  // namespace
}  // namespace strandline::testing
