#include "scan/cpu/cpu_scanner.hpp"

#include <gtest/gtest.h>

#include "align/reference.hpp"
#include "common/every_target.hpp"
#include "common/random_sequences.hpp"
#include "common/scan_harness.hpp"
#include "common/scanner_check.hpp"
#include "scan/cpu/lane_kernel.hpp"
#include "scan/cpu/layout.hpp"
#include "scoring/schemes.hpp"

namespace strandline::cpu {
namespace {

using namespace strandline::testing;

std::uint64_t run(const ScanCheck& check, unsigned threads) {
    ThreadPool pool(threads);
    const ByteScoring scoring(check.scoring(), false);
    const int highest = (scoring.highest_threshold - 1) * scoring.divisor + 1;
    return check.run(*make_cpu_scanner(check.database(), pool), highest);
}

bool queries_in_lanes(const ScanCheck& check) {
    return choose_layout(check.job(nullptr), kMaxLanes).queries_in_lanes;
}

TEST(CpuScanner, FindsEveryHitUnderRandomScoring) {
    std::size_t hits = 0;
    for (unsigned seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const Alphabet alphabet = seed % 2 ? Alphabet::protein : Alphabet::dna;
        ScanCase search{random_scoring(random, alphabet)};
        if (seed % 9 == 0) search.scoring.gaps = kNoGaps;
        search.queries.resize(seed % 4 < 2 ? 2 : 70);
        search.subjects.resize(seed % 4 < 2 ? 70 : 2);
        const std::vector<Letter> parent = random_letters(random, alphabet, 300);
        for (Sequences* side : {&search.queries, &search.subjects})
            for (auto& sequence : *side)
                sequence = mutate(random, alphabet,
                                  Letters(parent).last(between(random, 1, random() % 2 ? 60 : 300)),
                                  between(random, 0, 60));
        search.whole_pair_limit = between(random, 50, 300);
        search.threshold = between(random, 1, 25 * search.scoring.matrix.rows[0][0]);
        search.threshold_step = between(random, 0, 3);
        const ScanCheck check(std::move(search));
        on_every_target([&] { run(check, 1 + seed % 3); });
        hits += check.hits();
    }
    EXPECT_GT(hits, 500);
}

TEST(CpuScanner, FindsEveryHitOfRandomProfilesInRowsAndInLanes) {
    std::array<std::size_t, 2> hits{};
    for (unsigned seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        const auto length = [](std::mt19937& random) { return between(random, 1, random() % 2 ? 60 : 300); };
        const ScanCheck check(random_profile_scan(seed, seed < 12 ? 2 : 70, seed < 12 ? 70 : 2, length));
        on_every_target([&] { run(check, 1 + seed % 3); });
        hits.at(queries_in_lanes(check) ? 1 : 0) += check.hits();
    }
    EXPECT_GT(std::ranges::min(hits), 200);
}

TEST(CpuScanner, FindsHitsAcrossTheWindowsOfAProfile) {
    for (const unsigned seed : {0, 1, 3}) {
        const auto length = [is_query = true](std::mt19937&) mutable {
            return std::exchange(is_query, false) ? 9000 : 90;
        };
        const ScanCheck check(random_profile_scan(seed, 1, 6, length));
        EXPECT_GT(check.hits(), 0);
        on_every_target([&] { run(check, 2); });
    }
}

// Each copy reaches the threshold only near its end, and only if a window's start loses none of it.
TEST(CpuScanner, FindsAlignmentsThatAreLongerThanAWarmUp) {
    std::mt19937 random(1);
    const std::vector<Letter> gene = random_letters(random, Alphabet::dna, 700);
    std::vector<Letter> weak = gene, chromosome;
    for (std::size_t i = 0; i < weak.size(); ++i)
        if (i % 3 == 2) weak[i] = (weak[i] + 1) % kPlainBases;
    for (int copy = 0; copy < 5; ++copy) chromosome.insert(chromosome.end(), weak.begin(), weak.end());
    const Scoring scoring = make_scoring(Alphabet::dna);
    const int threshold = std::min(ByteScoring(scoring, false).highest_threshold,
                                   reference_score({gene, scoring.matrix}, weak, scoring.gaps)) -
                          4;
    for (const std::uint32_t limit : {0, 20'000}) {
        const ScanCheck as_subject({scoring, {gene}, {chromosome}, false, limit, threshold});
        const ScanCheck as_query({scoring, {chromosome}, {gene}, false, limit, threshold});
        EXPECT_FALSE(queries_in_lanes(as_subject));
        EXPECT_TRUE(queries_in_lanes(as_query));
        EXPECT_EQ(as_subject.hits() + as_query.hits(), 2);
        on_every_target([&] {
            run(as_subject, 2);
            run(as_query, 2);
        });
    }
}

TEST(CpuScanner, AddsAWholePairOnceHoweverManyWindowsFindIt) {
    std::mt19937 random(5);
    const std::vector<Letter> gene = random_letters(random, Alphabet::dna, 50);
    const ScanCheck check({make_scoring(Alphabet::dna),
                           {gene},
                           {chain_of_relatives(random, Alphabet::dna, gene, 9000)},
                           false,
                           9000,
                           50});
    ThreadPool pool(2);
    RecordingListener listener(1, 50);
    make_cpu_scanner(check.database(), pool)->scan(check.job(&listener));
    EXPECT_EQ(listener.candidates.size(), 1);
}

TEST(CpuScanner, FindsHitsAcrossWindowsInAllFrames) {
    const ScanCheck check(translated_chains(2, 500));
    EXPECT_GE(check.hits(), 12);
    on_every_target([&] { run(check, 2); });
}

TEST(CpuScanner, FindsHitsAcrossChunks) {
    std::mt19937 random(3);
    const std::vector<Letter> probe = random_letters(random, Alphabet::dna, 12);
    ScanCase search{make_scoring(Alphabet::dna), {probe}, {}, false, 100, 20};
    search.subjects.emplace_back(4'400'000, kAnyBase);
    // Copies around the end of every window, each at another offset.
    for (std::size_t end = 8192, offset = 0; end < 4'390'000; end += 8192 - 256, offset = (offset + 1) % 14)
        std::ranges::copy(probe, search.subjects[0].begin() + end - offset);
    for (int i = 0; i < 2000; ++i)
        search.subjects.push_back(chain_of_relatives(random, Alphabet::dna, probe, between(random, 1, 40)));
    const ScanCheck check(std::move(search));
    EXPECT_GT(check.hits(), 500);
    run(check, 3);
}

TEST(CpuScanner, LeavesLittleWorkWhetherTheBoundPrunesOrNot) {
    for (const int threshold : {25, 80}) {
        std::mt19937 random(4);
        ScanCase search{make_scoring(Alphabet::protein),
                        {random_letters(random, Alphabet::protein, 150)},
                        {},
                        false,
                        1000,
                        threshold};
        for (int i = 0; i < 300; ++i)
            search.subjects.push_back(random_letters(random, Alphabet::protein, 100));
        const ScanCheck check(std::move(search));
        EXPECT_EQ(check.hits() > 100, threshold == 25);
        EXPECT_LT(run(check, 1), check.cells() / 20);
    }
}

}  // namespace
}  // namespace strandline::cpu
