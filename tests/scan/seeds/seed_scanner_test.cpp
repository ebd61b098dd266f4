#include "scan/seeds/seed_scanner.hpp"

#include <numeric>

#include "align/reference.hpp"
#include "scan/seeds/pair_alignment.hpp"
#include "scan/seeds/pair_extension.hpp"
#include "seed_harness.hpp"

namespace strandline::seeds {
namespace {

TEST(Sampling, EveryChoiceFitsInAWord) {
    for (const unsigned word : {4, 5, 11, 16, 28, 29, 64, 1000}) {
        for (const std::uint64_t queries : {1, 1'000, 16'000'000}) {
            for (const std::uint64_t subjects : {1ULL, 3'000'000ULL, 1ULL << 40}) {
                for (const std::uint64_t bytes : {1ULL, 1ULL << 24, 1ULL << 40}) {
                    const Sampling sampling = choose_sampling({word}, queries, subjects, bytes);
                    EXPECT_GE(sampling.key_letters, 1);
                    EXPECT_LE(sampling.key_letters + sampling.period() - 1, word);
                    EXPECT_EQ(std::gcd(sampling.query_step, sampling.subject_step), 1);
                }
            }
        }
    }
}

TEST_F(Seeds, AWordIsFoundAtEveryOffsetAndOneLetterLessIsNot) {
    for (const int size : {4, 7, 11, 16, 27, 28, 29, 32, 64, 100}) {
        SCOPED_TRACE(size);
        word_size = size;
        // Distinct ends keep the word from overlapping itself.
        Bases word = plain_bases(random, size);
        word.front() = 0;
        word.back() = 1;
        Sequences queries, whole;
        for (std::size_t offset = 0; offset < 30; ++offset) {
            queries.push_back(joined({Bases(offset, kAnyBase), word, Bases(offset % 3, kAnyBase)}));
            whole.push_back(joined({Bases(offset % 2, kAnyBase), word, Bases(offset, kAnyBase)}));
        }
        use_subjects(whole);
        EXPECT_EQ(search(queries, 2 * size).size(), 30 * 30);
        // Neighbours in the database must not lend the missing letter.
        use_subjects(Sequences(30, joined({Letters(word).last(1), Letters(word).first(size - 1)})));
        EXPECT_TRUE(search(queries, 2).empty());
    }
}

TEST_F(Seeds, SpacedWordsFindThePairsThatHoldOne) {
    word_size = 6;
    for (const std::vector<std::string>& shapes :
         {std::vector<std::string>{"110110101"}, {"11011011", "11101101"}}) {
        tuning.shapes = shapes;
        const auto some = [&] {
            Sequences sequences(40);
            for (Bases& bases : sequences) bases = plain_bases(random, between(random, 1, 60));
            return sequences;
        };
        const Sequences queries = some();
        use_subjects(some());
        const auto holds_seed = [&](Letters query, Letters subject) {
            for (const std::string& shape : shapes)
                for (std::size_t q = 0; q + shape.size() <= query.size(); ++q)
                    for (std::size_t s = 0; s + shape.size() <= subject.size(); ++s) {
                        std::size_t i = 0;
                        while (i < shape.size() && (shape[i] == '0' || query[q + i] == subject[s + i])) ++i;
                        if (i == shape.size()) return true;
                    }
            return false;
        };
        const Results found = search(queries, 1);
        for (std::uint32_t q = 0; q < queries.size(); ++q)
            for (std::size_t s = 0; s < subjects.size(); ++s)
                ASSERT_EQ(found.contains({q, s}), holds_seed(queries[q], subjects[s])) << q << " " << s;
        EXPECT_EQ(search(queries, 1, 3), found);
    }
}

TEST_F(Seeds, PlantedGenesAreFoundOnceAcrossPartsUnderEveryKindOfScoring) {
    const Bases gene = plain_bases(random, 400);
    const Bases copy =
        joined({mutate(random, Alphabet::dna, Letters(gene).first(180), 6), Letters(gene).subspan(180, 40),
                mutate(random, Alphabet::dna, Letters(gene).last(180), 6)});
    Bases chromosome = plain_bases(random, 4'200'000);
    std::vector<std::uint32_t> starts = {0, static_cast<std::uint32_t>(chromosome.size() - copy.size())};
    for (std::uint32_t part = 1; part <= 32; ++part) starts.push_back((part << 17) - 168 - part);
    for (const std::uint32_t start : starts) std::ranges::copy(copy, chromosome.begin() + start);
    word_size = 28;
    for (const bool as_query : {false, true}) {
        use_subjects({as_query ? gene : chromosome});
        for (const Scoring& choice :
             {make_scoring(Alphabet::dna), megablast(), make_scoring(Alphabet::dna, {.ungapped = true})}) {
            scoring = choice;
            const int optimum = reference_score({gene, scoring.matrix}, copy, scoring.gaps);
            const auto found = search({as_query ? chromosome : gene}, optimum, 2)[{0, 0}];
            EXPECT_EQ(found.size(), starts.size());
        }
    }
}

TEST_F(Seeds, MasksHoldNoSeedsButAreAlignedThrough) {
    const Bases gene = plain_bases(random, 100);
    use_subjects({gene});
    masked = {{0, 45}, {55, 100}};
    EXPECT_TRUE(search({gene}, 30).empty());
    masked = {{0, 45}, {56, 100}};
    EXPECT_EQ(search({gene}, 30).at({0, 0}).at(0).score, 200);
}

TEST_F(Seeds, ResultsDependOnNeitherThreadsNorBatches) {
    const Bases ancestor = joined({plain_bases(random, 300), Bases(30, 0), plain_bases(random, 200)});
    Sequences queries, family;
    for (int i = 0; i < 60; ++i)
        (i % 6 ? family : queries)
            .push_back(mutate(random, Alphabet::dna, Letters(ancestor).subspan(between(random, 0, 480)),
                              between(random, 0, 25)));
    family.push_back(joined({plain_bases(random, 130'900), ancestor, ancestor}));
    use_subjects(family);
    const Results together = search(queries, 26);
    EXPECT_GT(together.size(), 200);

    Results apart;
    for (std::uint32_t strand = 0; strand < queries.size(); ++strand)
        for (const Range part : {Range{0, 1}, Range{1, 20}, Range{20, family.size()}})
            for (const auto& [pair, alignments] : search({queries[strand]}, 26, 3, part))
                apart[{strand, pair.second}] = alignments;
    EXPECT_TRUE(apart == together);
}

TEST_F(Seeds, QueriesBeyondOneIndexAreSearchedToo) {
    const Bases gene = plain_bases(random, 200);
    use_subjects({gene, joined({Letters(gene).last(120)})});
    word_size = 28;
    Bases chromosome(17'000'000, 0);
    for (const std::size_t start : {100, (1 << 24) - 100, 16'999'800})
        std::ranges::copy(gene, chromosome.begin() + start);
    Results results = search({chromosome, gene}, 200);
    for (const std::uint64_t subject : {0, 1}) {
        EXPECT_EQ((results[{0, subject}].size()), 3);
        EXPECT_EQ((results[{1, subject}].size()), 1);
    }
}

TEST_F(Seeds, MasksApplyBeforeTheLimitOnAlignments) {
    const Bases gene = plain_bases(random, 200), spacer(300, kAnyBase);
    use_subjects({joined({Letters(gene).first(100), spacer, gene, spacer, Letters(gene).last(150)})});
    max_alignments = 1;
    subject_mask = {{400, 600}};
    const auto found = search({gene}, 50)[{0, 0}];
    ASSERT_EQ(found.size(), 1);
    EXPECT_EQ(found[0].score, 300);
}

TEST_F(Seeds, AnAlignmentThatJoinsABetterOneKeepsOnlyItsOwnPart) {
    const Bases unit = plain_bases(random, 40), other = plain_bases(random, 30),
                gene = plain_bases(random, 300);
    Bases near_copy = unit;
    near_copy[20] = (near_copy[20] + 1) % kPlainBases;
    use_subjects({joined({near_copy, unit, gene, other})});
    const auto found = search({joined({unit, gene})}, 50)[{0, 0}];
    ASSERT_EQ(found.size(), 2);
    EXPECT_EQ(found[0].score, 680);
    EXPECT_EQ(found[1].subject, (Interval{0, 40}));
}

TEST_F(Seeds, NoHitIsLostAmongVeryManyDiagonals) {
    use_subjects({plain_bases(random, 17'100)});
    word_size = 20;
    Sequences queries;
    for (std::size_t start = 0; start < 17'000; ++start) {
        queries.push_back(joined({Letters(subjects[0]).subspan(start, 41)}));
        queries.back()[20] ^= 1;
    }
    const Results results = search(queries, 77);
    EXPECT_EQ(results.size(), queries.size());
    for (const auto& [pair, alignments] : results) {
        ASSERT_EQ(alignments.size(), 1);
        ASSERT_EQ(alignments[0].subject, (Interval{pair.first, pair.first + 41}));
    }
}

TEST_F(Seeds, TheCapOnHitsIsReported) {
    const Bases word = plain_bases(random, 11);
    const ExtensionRules rules(scoring, word.size());
    const std::vector<UngappedHit> hits(kMaxPairHits + 1, UngappedHit{0, 0, 22, 0, 0, 11});
    HitExtender extender(scoring.matrix, scoring.gaps, rules, Extender::Paths::omitted);
    const LettersInMemory subject(word);
    RecordingListener listener(1, 22);
    for (const std::size_t count : {kMaxPairHits, kMaxPairHits + 1}) {
        std::vector<Candidate> candidates;
        add_candidates(std::span(hits).first(count), word, subject, 22, extender, listener, candidates);
        std::vector<Region> regions(candidates.size());
        std::ranges::transform(candidates, regions.begin(), &Candidate::region);
        const PairAlignments aligned =
            align_candidates({{word, scoring.matrix}, &subject, scoring.gaps, 22, 0, regions}, rules);
        EXPECT_EQ(aligned.alignments.size(), 1);
        EXPECT_EQ(aligned.capped, count > kMaxPairHits);
    }
}

}  // namespace
}  // namespace strandline::seeds
