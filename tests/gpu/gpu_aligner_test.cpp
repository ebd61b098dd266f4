#include <algorithm>

#include "align/pairs.hpp"
#include "common/planted_hits.hpp"
#include "gpu/needs_gpu.hpp"
#include "scan/cpu/cpu_scanner.hpp"

namespace strandline::testing {
namespace {

class GpuAlignments : public NeedsGpu {
protected:
    // Aligns all the pairs in one call. Returns how many of them the GPU did not leave to the host.
    template <class Expected>
    std::uint64_t expect_alignments(Expected expected,
                                    GpuOptions options = {.devices = {0}, .memory = 1 << 30}) {
        options.aligns_few = true;
        Sequences subjects{{0}};
        const auto database = database_of(subjects, Alphabet::dna);
        const auto scanner = make_gpu_scanner(*database, pool, options);
        std::vector<PairSearch> searches(pairs.size());
        std::ranges::transform(pairs, searches.begin(), &Pair::search);
        const std::vector<PairAlignments> found = scanner->aligner().align(searches, resources_of(pool));
        pool.for_each(searches.size(), [&](std::size_t i) {
            EXPECT_EQ(text_of(found[i]), text_of(expected(searches[i]))) << "pair " << i;
        });
        return scanner->report().costs.pairs_aligned;
    }

    static PairAlignments by_reference(const PairSearch& search) { return reference_alignments(search); }
    static PairAlignments on_cpu(const PairSearch& search) { return local_alignments(search); }

    std::mt19937 random{1};
    std::vector<std::unique_ptr<Pair>> pairs;
};

TEST_F(GpuAlignments, EqualTheReference) {
    while (pairs.size() < 400) {
        pairs.push_back(random_pair(random, pairs.size() % 4 ? 300 : 800));
        PairSearch& search = pairs.back()->search;
        // The reference fills the matrix for each alignment.
        PairSearch all = search;
        all.max_alignments = 0;
        while (local_alignments(all, Tuning{.most_alignments = 8}).capped)
            search.min_score = all.min_score += all.min_score / 2 + 1;
    }
    EXPECT_GT(expect_alignments(by_reference), 280U);
}

// Two letters, and scores that often tie. The lengths lie at the edges of lanes and tiles.
TEST_F(GpuAlignments, EqualTheReferenceInEveryTie) {
    const auto letters = [&] {
        constexpr std::array<int, 6> kEdges = {2, 8, 32, 248, 256, 512};
        Codes some(kEdges[random() % kEdges.size()] + between(random, -1, 1));
        for (Letter& letter : some) letter = random() % 2;
        return some;
    };
    while (pairs.size() < 300) {
        Scoring scoring =
            match_mismatch(between(random, 1, 2), -between(random, 1, 3), {between(random, 0, 2), 1});
        if (random() % 2) scoring.matrix.alphabet = Alphabet::protein;
        pairs.push_back(std::make_unique<Pair>(letters(), letters(), scoring));
        pairs.back()->search.max_alignments = 6;
    }
    EXPECT_EQ(expect_alignments(by_reference), pairs.size());
}

// Large pairs are shared by teams of warps, and have hundreds of alignments.
TEST_F(GpuAlignments, EqualThoseOfTheCpuForLargePairsInAnyMemory) {
    while (pairs.size() < 24) {
        pairs.push_back(random_pair(random, 3500));
        PairSearch& search = pairs.back()->search;
        search.min_score = std::max(
            1,
            local_alignments({search.query, search.subject, search.gaps, 1, 1}).alignments.at(0).score / 12);
    }
    const Codes array = repeated(random_letters(random, Alphabet::dna, 26), 2500);
    pairs.push_back(std::make_unique<Pair>(array, mutate(random, Alphabet::dna, array, 1),
                                           match_mismatch(2, -3, {5, 2}), 200));
    const std::uint64_t with_much = expect_alignments(on_cpu, {.devices = {0}, .memory = 32 * kLeastMemory});
    EXPECT_GT(with_much, 14U);
    // The host takes the pairs of which only a few would fit at once.
    const std::uint64_t with_little =
        expect_alignments(on_cpu, {.devices = {0, 0}, .memory = 4 * kLeastMemory});
    EXPECT_GT(with_little, 0U);
    EXPECT_LT(with_little, with_much);
    EXPECT_EQ(expect_alignments(on_cpu, {.devices = {0}, .memory = kLeastMemory}), 0U);
}

// Threads that bring small pairs take small slots, which lie within a large one that others want. The few
// long subjects among the small pairs are left to the host.
TEST_F(GpuAlignments, DoNotDisturbEachOtherInSlotsOfBothSizes) {
    constexpr std::size_t kSmall = 600, kCalls = 96;
    while (pairs.size() < kSmall + 40)
        pairs.push_back(random_pair(random, pairs.size() < kSmall ? 150 : 900));
    const Codes gene = random_letters(random, Alphabet::dna, 40);
    pairs.front() = std::make_unique<Pair>(gene, repeated(gene, 60'000), match_mismatch(2, -3, {5, 2}), 70);
    std::vector<PairSearch> searches;
    std::vector<std::string> expected;
    for (const auto& pair : pairs) {
        pair->search.max_alignments = 3;
        expected.push_back(text_of(on_cpu(searches.emplace_back(pair->search))));
    }
    Sequences subjects{{0}};
    const auto database = database_of(subjects, Alphabet::dna);
    const auto scanner = make_gpu_scanner(*database, pool, {.devices = {0}, .aligns_few = true});
    ThreadPool(24).for_each(kCalls, [&](std::size_t call) {
        const std::size_t begin = call % 4 == 0 ? kSmall : call % 7,
                          end = call % 4 == 0 ? pairs.size() : kSmall;
        ThreadPool alone(1);
        const std::vector<PairAlignments> found =
            scanner->aligner().align(std::span(searches).subspan(begin, end - begin), resources_of(alone));
        for (std::size_t i = begin; i < end; ++i) ASSERT_EQ(text_of(found[i - begin]), expected[i]) << i;
    });
    EXPECT_GT(scanner->report().costs.pairs_aligned, kCalls * kSmall / 3);
}

// They take several launches, and overflow the output of each.
TEST_F(GpuAlignments, AFullOutputLosesNothing) {
    const Codes word = random_letters(random, Alphabet::dna, 12);
    while (pairs.size() < 1400)
        pairs.push_back(std::make_unique<Pair>(word, repeated(word, between(random, 1000, 1500)),
                                               match_mismatch(2, -3, {5, 2}), 20));
    const std::uint64_t on_gpu = expect_alignments(on_cpu, {.devices = {0}, .memory = 2 * kLeastMemory});
    EXPECT_GT(on_gpu, 0U);
    EXPECT_LT(on_gpu, pairs.size());
}

TEST_F(GpuAlignments, GiveTheResultsOfTheCpuWithEveryCorrection) {
    for (const SearchMode mode : kSearchModes) {
        PlantedSearch planted = plant_hits(mode, 5, 6000);
        planted.options.masks = {.dust = DustOptions{}, .seg = SegOptions{}};
        planted.options.evalue = 10;
        Engine cpu(*planted.database, make_cpu_scanner(*planted.database, pool), pool);
        Engine gpu(*planted.database,
                   make_gpu_scanner(*planted.database, pool,
                                    {.devices = {0}, .memory = 1 << 30, .aligns_few = true}),
                   pool);
        for (const auto correction :
             {CompositionMode::none, CompositionMode::demote, CompositionMode::adjust_matrix}) {
            if (mode != SearchMode::blastn) planted.options.composition = correction;
            const std::uint64_t before = gpu.scanner().report().costs.pairs_aligned;
            EXPECT_EQ(rows_of(results_of(gpu, planted.options, planted.queries)),
                      rows_of(results_of(cpu, planted.options, planted.queries)));
            EXPECT_GT(gpu.scanner().report().costs.pairs_aligned, before + 30);
        }
    }
}

}  // namespace
}  // namespace strandline::testing
