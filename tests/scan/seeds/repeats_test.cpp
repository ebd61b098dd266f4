// Alignments that lie within a better one, on other diagonals.
#include "scan/seeds/pair_alignment.hpp"
#include "scan/seeds/pair_extension.hpp"
#include "scan/seeds/path_map.hpp"
#include "seed_harness.hpp"

namespace strandline::seeds {
namespace {

Bases tandem(std::mt19937& random, std::size_t period, std::size_t copies, unsigned noise) {
    const Bases unit = plain_bases(random, period);
    Bases array;
    for (std::size_t i = 0; i < copies; ++i) array.insert(array.end(), unit.begin(), unit.end());
    return substituted(random, array, noise);
}

// Whether an alignment stays on one diagonal for at least `length` letters, and starts there.
bool has_diagonal(const std::vector<Alignment>& found, std::int64_t diagonal, std::uint32_t length) {
    return std::ranges::any_of(found, [&](const Alignment& one) {
        return std::int64_t{one.subject.begin} - one.query.begin == diagonal && one.path[0].length >= length;
    });
}

void expect_no_pair_twice(const std::vector<Alignment>& found) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
    for (const Alignment& one : found)
        for_each_run(one, [&](Interval query, std::uint32_t subject) {
            for (std::uint32_t i = 0; i < query.size(); ++i)
                ASSERT_TRUE(pairs.emplace(query.begin + i, subject + i).second);
        });
}

TEST_F(Seeds, ARingShowsItsOverlapAgainstItselfAndAgainstANearCopy) {
    const Bases overlap = plain_bases(random, 120),
                ring = joined({overlap, plain_bases(random, 660), overlap});
    for (const Scoring& choice :
         {make_scoring(Alphabet::dna), megablast(), make_scoring(Alphabet::dna, {.ungapped = true})}) {
        scoring = choice;
        for (const unsigned noise : {0, 3}) {
            use_subjects({substituted(random, ring, noise)});
            const auto found = search({ring}, 80).at({0, 0});
            EXPECT_EQ(found.size(), 3);
            EXPECT_TRUE(has_diagonal(found, 0, 850) && has_diagonal(found, 780, 100) &&
                        has_diagonal(found, -780, 100));
        }
    }
}

TEST_F(Seeds, NearnessIsMeasuredFromThePathNotFromItsEnds) {
    // Insertions carry the path 120 diagonals out and back, past a repeat on the diagonal of its ends.
    const Bases unit = plain_bases(random, 60), middle = joined({unit, plain_bases(random, 60), unit});
    Bases query, subject;
    for (int block = 0; block < 9; ++block) {
        const Bases shared =
            joined({plain_bases(random, 200), block == 4 ? middle : Bases{}, plain_bases(random, 200)});
        const Bases insertion = plain_bases(random, block < 8 ? 30 : 0);
        query = joined({query, shared, block >= 4 ? insertion : Bases{}});
        subject = joined({subject, shared, block < 4 ? insertion : Bases{}});
    }
    use_subjects({subject});
    const auto found = search({query}, 80).at({0, 0});
    ASSERT_EQ(found.size(), 3);
    EXPECT_EQ(found[0].query.size(), query.size());
    EXPECT_TRUE(has_diagonal(found, 0, 60) && has_diagonal(found, 240, 60));
}

TEST_F(Seeds, ATandemRepeatDoesNotHopOntoTheMainDiagonal) {
    scoring = megablast();
    for (const std::int64_t period : {7, 12, 18}) {
        SCOPED_TRACE(period);
        const Bases genome = joined({plain_bases(random, 50'000), tandem(random, period, 180 / period, 1),
                                     plain_bases(random, 50'000)});
        for (const unsigned noise : {0, 1}) {
            use_subjects({substituted(random, genome, noise)});
            const auto found = search({genome}, 100).at({0, 0});
            const std::uint64_t cells = scan_cells;
            EXPECT_GT(found[0].query.size(), 100'000);
            EXPECT_TRUE(has_diagonal(found, period, 100) && has_diagonal(found, -period, 100));
            expect_no_pair_twice(found);
            // The same search without seeds in the repeat.
            masked = {{50'000, 50'180}};
            EXPECT_EQ(search({genome}, 100).at({0, 0}).size(), 1);
            EXPECT_LT(cells, scan_cells + 5'000'000);
            masked = {};
        }
    }
}

TEST_F(Seeds, AMicrosatelliteAlignsWithItselfOnceInEveryFiftyDiagonals) {
    Bases repeat(3000);
    for (std::size_t i = 0; i < repeat.size(); ++i) repeat[i] = i % 2;
    use_subjects({repeat});
    const auto found = search({repeat}, 40).at({0, 0});
    EXPECT_EQ(found.size(), 2 * 3000 / 50 - 1);
    EXPECT_EQ(found[0].score, 6000);
    EXPECT_FALSE(capped);
}

TEST_F(Seeds, ALongPerfectRepeatIsCappedAndLeavesRoomForWhatLiesOutside) {
    const Bases repeat = tandem(random, 101, 2000, 0), gene = plain_bases(random, 40);
    const Bases query = joined({gene, repeat}), subject = joined({repeat, gene});
    std::vector<UngappedHit> hits;
    for (std::uint32_t copy = 0; copy < 1000; ++copy) hits.push_back({0, 0, 200, 40, 101 * copy, 100});
    hits.push_back({0, 0, 80, 0, 202'000, 40});
    const ExtensionRules rules(scoring, subject.size());
    HitExtender extender(scoring.matrix, scoring.gaps, rules, Extender::Paths::omitted);
    RecordingListener listener(1, 80);
    std::vector<Candidate> candidates;
    add_candidates(hits, query, LettersInMemory(subject), 80, extender, listener, candidates);
    ASSERT_LT(candidates.size(), hits.size());
    EXPECT_EQ(candidates.back().region, kCapped);
    EXPECT_EQ(candidates[candidates.size() - 2].region, hits.back().region());
}

TEST_F(Seeds, NoisyArraysShareNoPairAndDoNotDependOnThreads) {
    for (int trial = 0; trial < 12; ++trial) {
        SCOPED_TRACE(trial);
        scoring = trial % 2 == 0 ? megablast() : make_scoring(Alphabet::dna);
        const std::size_t period = between(random, 20, 171);
        const Bases array = joined(
            {plain_bases(random, 300), tandem(random, period, 1000 / period, 4), plain_bases(random, 300)});
        use_subjects({array});
        const Results results = search({array}, 80);
        const std::vector<Alignment>& found = results.at({0, 0});
        EXPECT_EQ(found[0].path, (std::vector<EditRun>{{Edit::pair, found[0].query.size()}}));
        EXPECT_EQ(found[0].query.size(), array.size());
        EXPECT_GE(found.size(), 7);
        expect_no_pair_twice(found);
        EXPECT_TRUE(search({array}, 80, 3) == results);
    }
}

TEST_F(Seeds, RejectedAlignmentsDoNotSpendTheCap) {
    const Bases word = plain_bases(random, 30);
    const std::uint32_t copies = kMaxPairAlignments + 2, stride = word.size() + 1;
    Bases subject;
    std::vector<Region> regions;
    for (std::uint32_t at = 0; at < copies * stride; at += stride) {
        subject.insert(subject.end(), word.begin(), word.end());
        subject.push_back(kAnyBase);
        regions.push_back({{0, 30}, {at, at + 30}});
    }
    const LettersInMemory letters(subject);
    const ExtensionRules rules(scoring, subject.size());
    PairSearch pair{{word, scoring.matrix}, &letters, scoring.gaps, 60, 0, regions};
    for (const std::uint32_t rejected : {1, 2}) {
        pair.subject_mask = testing::mask_reader({{0, rejected * stride}});
        const PairAlignments aligned = align_candidates(pair, rules);
        EXPECT_EQ(aligned.alignments.size(), kMaxPairAlignments);
        EXPECT_EQ(aligned.capped, rejected == 1);
    }
}

}  // namespace
}  // namespace strandline::seeds
