#include "gpu/gpu_scanner.hpp"

#include <gtest/gtest.h>

#include "common/planted_hits.hpp"
#include "common/scanner_check.hpp"
#include "gpu/needs_gpu.hpp"
#include "scan/bound_scoring.hpp"
#include "scan/cpu/cpu_scanner.hpp"

namespace strandline {
namespace {

using namespace strandline::testing;

class Gpu : public NeedsGpu {
protected:
    // Every shape of tape in both arithmetics.
    void run_every_kernel(const ScanCheck& check, GpuOptions options = {}) {
        options.devices = {0};
        options.memory = 2 * kLeastMemory;
        for (const GpuArithmetic arithmetic : {GpuArithmetic::dpx, GpuArithmetic::half}) {
            for (int shape = 0; shape < kTapeShapeCount; ++shape) {
                SCOPED_TRACE("shape " + std::to_string(shape) +
                             (arithmetic == GpuArithmetic::dpx ? ", DPX" : ", half"));
                options.arithmetic = arithmetic;
                options.tape_shape = shape;
                const int highest = arithmetic == GpuArithmetic::dpx ? 16'384 : 1024;
                check.run(*make_gpu_scanner(check.database(), pool, options),
                          highest * bound_scoring(check.scoring(), 127).divisor);
            }
        }
    }
};

// Half of the lengths lie at the edge of a strip, a tile, a span, a window or a pass of the rescoring.
int random_length(std::mt19937& random) {
    constexpr std::array<int, 11> kEdges = {2, 16, 24, 32, 48, 64, 192, 256, 384, 512, 768};
    return random() % 2 ? between(random, 1, 500) : kEdges[random() % kEdges.size()] + between(random, -1, 1);
}

TEST_F(Gpu, FindsEveryHitUnderRandomScoring) {
    std::size_t hits = 0;
    for (unsigned seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const Alphabet alphabet = seed % 2 ? Alphabet::protein : Alphabet::dna;
        ScanCase scan{random_scoring(random, alphabet), Sequences(between(random, 1, 9)),
                      Sequences(between(random, 1, 70))};
        if (seed % 9 == 0) scan.scoring.gaps = kNoGaps;
        const std::vector<Letter> parent = random_letters(random, alphabet, 800);
        for (Sequences* side : {&scan.queries, &scan.subjects}) {
            for (auto& sequence : *side) {
                sequence = mutate(random, alphabet, parent, between(random, 0, 60));
                sequence.resize(random_length(random));
            }
        }
        scan.whole_pair_limit = seed % 3 ? 1000 : between(random, 50, 600);
        // One pair lies exactly on the threshold.
        scan.threshold = std::max(
            1, reference_score({scan.queries[0], scan.scoring.matrix}, scan.subjects[0], scan.scoring.gaps));
        scan.threshold_step = between(random, 0, 3);
        const ScanCheck check(std::move(scan));
        run_every_kernel(check,
                         {.window_length = seed % 4 < 2 ? 0U : 576U, .chunk_letters = seed % 5 ? 0U : 2000U});
        hits += check.hits();
    }
    EXPECT_GT(hits, 1000);
}

TEST_F(Gpu, FindsEveryHitOfRandomProfiles) {
    std::size_t hits = 0;
    for (unsigned seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        const ScanCheck check(random_profile_scan(seed, 1 + seed % 9, 5 + 3 * seed, random_length));
        run_every_kernel(check,
                         {.window_length = seed % 4 < 2 ? 0U : 576U, .chunk_letters = seed % 5 ? 0U : 2000U});
        hits += check.hits();
    }
    EXPECT_GT(hits, 500);
}

// They take several windows, and together several tapes.
TEST_F(Gpu, FindsHitsOfLongProfiles) {
    for (const unsigned seed : {0, 1, 3}) {
        const auto length = [left = 3](std::mt19937& random) mutable {
            return left-- > 0 ? between(random, 30'000, 45'000) : 90;
        };
        const ScanCheck check(random_profile_scan(seed, 3, 4, length));
        EXPECT_GT(check.hits(), 0);
        run_every_kernel(check);
    }
}

// Each query has one subject and, as its threshold, its exact score: any bound below it loses the pair.
TEST_F(Gpu, TheBoundIsNeverBelowTheScore) {
    class ExactThresholds final : public ScanListener {
    public:
        [[nodiscard]] int threshold(std::uint32_t strand, std::uint32_t, std::uint32_t) const override {
            return scores[strand];
        }
        void add(std::span<const Candidate> candidates) override {
            for (const Candidate& candidate : candidates) found[candidate.strand] = candidate.score;
        }
        void complete(Range) override {}
        void advance(std::uint64_t, std::uint64_t) override {}
        std::vector<int> scores, found;
    };
    for (unsigned seed = 0; seed < 64; ++seed) {
        std::mt19937 random(seed);
        const Alphabet alphabet = seed % 3 ? Alphabet::protein : Alphabet::dna;
        const Scoring scoring = random_scoring(random, alphabet);
        Sequences subjects{random_letters(random, alphabet, random_length(random))}, queries(100);
        ExactThresholds listener;
        for (auto& query : queries) {
            query = random_letters(random, alphabet, between(random, 0, 400));
            const Letters part = Letters(subjects[0]).subspan(random() % subjects[0].size());
            for (const Letter letter : mutate(random, alphabet, part, between(random, 5, 50)))
                query.push_back(letter);
            query.push_back(part.back());
            listener.scores.push_back(reference_score({query, scoring.matrix}, subjects[0], scoring.gaps));
        }
        listener.found.resize(queries.size());
        const auto database = database_of(subjects, alphabet);
        const GpuOptions options{.devices = {0},
                                 .memory = kLeastMemory,
                                 .arithmetic = seed % 2 ? GpuArithmetic::dpx : GpuArithmetic::half,
                                 .tape_shape = seed / 2 % kTapeShapeCount};
        make_gpu_scanner(*database, pool, options)
            ->scan({strands_of(queries, scoring), &scoring, nullptr, SubjectSet(*database), 5000, &listener});
        ASSERT_EQ(listener.found, listener.scores) << "seed " << seed;
    }
}

TEST_F(Gpu, ScoresAreExactPastEveryNumberLimit) {
    std::mt19937 random(1);
    ScanCase scan{
        make_scoring(Alphabet::dna, {.match = 63, .mismatch = -63, .gap_open = 50, .gap_extend = 30})};
    std::vector<Letter> parent(1100);
    for (Letter& base : parent) base = random() % kPlainBases;
    for (const int limit : {1024, 2048, 4096, 16'384, 31'744, 32'768, 65'536})
        for (const int more : {0, 1})
            scan.subjects.emplace_back(parent.begin(), parent.begin() + limit / 63 + more);
    scan.queries = {parent, parent};
    scan.whole_pair_limit = 2000;
    for (const int threshold : {1024, 2050, 16'384, 60'000}) {
        scan.threshold = threshold;
        const ScanCheck check(scan);
        EXPECT_GE(check.hits(), 4);
        run_every_kernel(check);
    }
}

// Weak copies lie where the strong one has made the scores saturate.
TEST_F(Gpu, SaturationHidesNoRegion) {
    std::mt19937 random(2);
    ScanCase scan{
        make_scoring(Alphabet::dna, {.match = 40, .mismatch = -60, .gap_open = 100, .gap_extend = 1})};
    const std::vector<Letter> motif = random_letters(random, Alphabet::dna, 50);
    scan.queries = scan.subjects = {chain_of_relatives(random, Alphabet::dna, motif, 2500)};
    scan.threshold = 1000;
    const ScanCheck check(std::move(scan));
    EXPECT_EQ(check.hits(), 1);
    run_every_kernel(check);
}

TEST_F(Gpu, ScoresAProteinOfTitinsSizeAgainstItself) {
    std::mt19937 random(3);
    const Scoring scoring = make_scoring(Alphabet::protein);
    Sequences giant{std::vector<Letter>(36'000)};
    int expected = 0;
    for (Letter& letter : giant[0]) {
        letter = random() % kStandardResidues;
        expected += scoring.matrix.rows[letter][letter];
    }
    const auto database = database_of(giant, Alphabet::protein);
    RecordingListener listener(1, 100);
    make_gpu_scanner(*database, pool, {})
        ->scan({strands_of(giant, scoring), &scoring, nullptr, SubjectSet(*database), 40'000, &listener});
    ASSERT_EQ(listener.candidates.size(), 1);
    EXPECT_EQ(listener.candidates[0].score, expected);
}

// Each copy reaches the threshold only near its end, and only if a window's start loses none of it.
TEST_F(Gpu, FindsAlignmentsThatAreLongerThanAWarmUp) {
    std::mt19937 random(4);
    const std::vector<Letter> gene = random_letters(random, Alphabet::dna, 700);
    std::vector<Letter> weak = gene, chromosome;
    for (std::size_t i = 2; i < weak.size(); i += 3) weak[i] = (weak[i] + 1) % kPlainBases;
    for (int copy = 0; copy < 40; ++copy) chromosome.insert(chromosome.end(), weak.begin(), weak.end());
    const Scoring scoring = make_scoring(Alphabet::dna);
    const int threshold = reference_score({gene, scoring.matrix}, weak, scoring.gaps);
    run_every_kernel(ScanCheck({scoring, {gene}, {chromosome}, false, 0, threshold}),
                     {.window_length = 1024, .chunk_letters = 5000});
    run_every_kernel(ScanCheck({scoring, {chromosome}, {gene}, false, 0, threshold}));
}

TEST_F(Gpu, FindsHitsAcrossWindowsAndChunksInAllFrames) {
    const ScanCheck check(translated_chains(5, 3000));
    EXPECT_GE(check.hits(), 12);
    run_every_kernel(check, {.window_length = 576, .chunk_letters = 4000});
}

TEST_F(Gpu, ScansAQueryThatNeedsSeveralTapes) {
    std::mt19937 random(6);
    const std::vector<Letter> probe = random_letters(random, Alphabet::dna, 40);
    const ScanCheck check({make_scoring(Alphabet::dna),
                           {chain_of_relatives(random, Alphabet::dna, probe, 300'000), probe},
                           {probe},
                           false,
                           100,
                           70});
    EXPECT_EQ(check.hits(), 2);
    run_every_kernel(check);
}

// Many blocks come and go while those of the long subjects run, and the least memory has only a few borders.
// Each hit lies where two tiles meet, and neither half of it passes, so a wrong border loses it.
TEST_F(Gpu, BlocksThatShareBordersLoseNothing) {
    constexpr int kTileRows = 256, kShortLength = 1000, kPieceLength = 30;
    std::mt19937 random(11);
    Sequences queries(120), subjects(1200);
    for (auto& query : queries) query = random_letters(random, Alphabet::protein, std::size_t{4} * kTileRows);
    for (std::size_t i = 0; i < subjects.size(); ++i) {
        subjects[i] = random_letters(random, Alphabet::protein, i < 32 ? 8 * kShortLength : kShortLength);
        for (int pieces = 0; pieces < 3; ++pieces) {
            const int row = between(random, 1, 3) * kTileRows - kPieceLength / 2;
            const auto piece = queries[random() % queries.size()].begin() + row;
            std::copy_n(piece, kPieceLength,
                        subjects[i].begin() + between(random, 0, kShortLength - kPieceLength));
        }
    }
    const auto database = database_of(subjects, Alphabet::protein);
    const SearchOptions search{.scoring = make_scoring(Alphabet::protein), .min_score = 130};
    Engine cpu(*database, make_cpu_scanner(*database, pool), pool);
    const auto expected = rows_of(results_of(cpu, search, queries));
    ASSERT_GT(expected.size(), 2500U);
    for (const std::uint64_t memory : {kLeastMemory, 64 * kLeastMemory}) {
        Engine gpu(*database, make_gpu_scanner(*database, pool, {.devices = {0}, .memory = memory}), pool);
        EXPECT_EQ(rows_of(results_of(gpu, search, queries)), expected) << memory;
    }
}

TEST_F(Gpu, AFullPoolLosesNothing) {
    std::mt19937 random(7);
    const std::vector<Letter> parent = random_letters(random, Alphabet::protein, 400);
    ScanCase scan{make_scoring(Alphabet::protein), Sequences(6), Sequences(100), false, 400, 20};
    for (Sequences* side : {&scan.queries, &scan.subjects})
        for (auto& sequence : *side) sequence = mutate(random, Alphabet::protein, parent, 10);
    const ScanCheck check(std::move(scan));
    const auto scanner = make_gpu_scanner(check.database(), pool, {.pool_capacity = 1});
    check.run(*scanner);
    EXPECT_EQ(check.hits(), 600);
    EXPECT_GT(scanner->report().costs.pool_overflows, 1);
}

TEST_F(Gpu, LeavesLittleOfUnrelatedSequences) {
    for (const Alphabet alphabet : {Alphabet::protein, Alphabet::dna}) {
        std::mt19937 random(8);
        const bool dna = alphabet == Alphabet::dna;
        ScanCase scan{make_scoring(alphabet), {random_letters(random, alphabet, 900)}, {}, false, 5000,
                      dna ? 50 : 100};
        for (int i = 0; i < (dna ? 2 : 100); ++i)
            scan.subjects.push_back(random_letters(random, alphabet, dna ? 20'000 : 300));
        const ScanCheck check(std::move(scan));
        for (const GpuArithmetic arithmetic : {GpuArithmetic::dpx, GpuArithmetic::half})
            EXPECT_LT(check.run(*make_gpu_scanner(check.database(), pool, {.arithmetic = arithmetic})),
                      check.cells() / 20);
    }
}

TEST_F(Gpu, ResidentLettersAreCopiedOnce) {
    const PlantedSearch search = plant_hits(SearchMode::blastp, 9, 5000);
    Engine engine(*search.database, make_gpu_scanner(*search.database, pool, {.devices = {0}}), pool);
    const auto first = rows_of(results_of(engine, search.options, search.queries));
    const std::uint64_t copied = engine.scanner().report().costs.copied_bytes;
    EXPECT_GT(copied, 0);
    EXPECT_EQ(rows_of(results_of(engine, search.options, search.queries)), first);
    EXPECT_EQ(engine.scanner().report().costs.copied_bytes, copied);
}

TEST_F(Gpu, GivesTheResultsOfTheCpuInEveryMode) {
    for (const SearchMode mode : kSearchModes) {
        PlantedSearch search = plant_hits(mode, 10, 50'000);
        search.options.top = 12;
        if (mode != SearchMode::blastn && mode != SearchMode::tblastx)
            search.options.composition = CompositionMode::demote;
        Engine cpu(*search.database, make_cpu_scanner(*search.database, pool), pool);
        const auto expected = rows_of(results_of(cpu, search.options, search.queries));
        EXPECT_GT(expected.size(), search.planted.size());
        for (const GpuOptions& options :
             {GpuOptions{},
              GpuOptions{
                  .devices = {0, 0}, .memory = kLeastMemory, .window_length = 1024, .chunk_letters = 3000}}) {
            Engine gpu(*search.database, make_gpu_scanner(*search.database, pool, options), pool);
            EXPECT_EQ(rows_of(results_of(gpu, search.options, search.queries)), expected)
                << static_cast<int>(mode);
        }
    }
}

TEST(GpuChoice, WhatCannotBeUsedIsRefusedWithItsCause) {
    Sequences subjects{{0, 1, 2}};
    const auto database = database_of(subjects, Alphabet::protein);
    ThreadPool pool(1);
    const GpuInventory inventory = find_gpus();
    for (const auto& [options, cause] : {std::pair(GpuOptions{.devices = {999}}, "there is no GPU 999"),
                                         std::pair(GpuOptions{.memory = 1000}, "too little GPU memory")}) {
        try {
            ADD_FAILURE() << "started " << make_gpu_scanner(*database, pool, options)->report().device;
        } catch (const Error& error) {
            EXPECT_EQ(error.fault(), Fault::gpu);
            EXPECT_TRUE(
                std::string(error.what()).starts_with(inventory.gpus.empty() ? inventory.problem : cause));
        }
    }
}

}  // namespace
}  // namespace strandline
