#include "search/seeds/seed_scanner.hpp"

#include <gtest/gtest.h>

#include <map>
#include <numeric>
#include <set>

#include "align/reference.hpp"
#include "common/every_target.hpp"
#include "common/random_sequences.hpp"
#include "common/scan_harness.hpp"
#include "scoring/schemes.hpp"
#include "search/seeds/pair_extension.hpp"

namespace strandline::seeds {
namespace {

using namespace strandline::testing;
using Bases = std::vector<Letter>;

Bases plain_bases(std::mt19937& random, std::size_t length) {
    Bases bases(length);
    for (Letter& base : bases) base = random() % kPlainBases;
    return bases;
}

Bases joined(std::initializer_list<Letters> parts) {
    Bases all;
    for (const Letters part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
}

Scoring megablast() {
    return make_scoring(Alphabet::dna, {.match = 1, .mismatch = -2, .gap_open = 0, .gap_extend = 0});
}

void expect_consistent(const Alignment& alignment, Letters query, Letters subject, const Scoring& scoring) {
    ASSERT_FALSE(alignment.path.empty());
    EXPECT_TRUE(alignment.path.front().edit == Edit::pair && alignment.path.back().edit == Edit::pair);
    std::uint32_t q = alignment.query.begin, s = alignment.subject.begin;
    std::int64_t score = 0;
    for (const auto [edit, length] : alignment.path) {
        if (edit != Edit::pair) score -= scoring.gaps.open + std::int64_t{length} * scoring.gaps.extend;
        for (std::uint32_t i = 0; i < length; ++i) {
            if (edit == Edit::pair) score += scoring.matrix.rows[query[q]][subject[s]];
            q += edit != Edit::subject_only;
            s += edit != Edit::query_only;
        }
    }
    EXPECT_EQ(score, alignment.score);
    EXPECT_EQ(q, alignment.query.end);
    EXPECT_EQ(s, alignment.subject.end);
}

// The best score of an alignment of the two sequences' starts.
int best_from_start(const Scoring& scoring, Letters query, Letters subject) {
    constexpr std::int64_t kNever = -(1LL << 40);
    const auto [open, extend] = scoring.gaps;
    std::vector<std::int64_t> h(subject.size() + 1), f(h.size(), kNever);
    for (std::size_t j = 1; j < h.size(); ++j) h[j] = -open - static_cast<std::int64_t>(j) * extend;
    std::int64_t best = 0;
    for (const Letter letter : query) {
        std::int64_t diagonal = kNever, e = kNever;
        for (std::size_t j = 0; j < h.size(); ++j) {
            f[j] = std::max(f[j], h[j] - open) - extend;
            const std::int64_t cell =
                std::max({j ? diagonal + scoring.matrix.rows[letter][subject[j - 1]] : kNever, e, f[j]});
            diagonal = h[j];
            h[j] = cell;
            e = std::max(e, cell - open) - extend;
            best = std::max(best, cell);
        }
    }
    return static_cast<int>(best);
}

TEST(Extender, IsOptimalWithoutADropAndTheSameOnEveryTargetWithOne) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        Scoring scoring = seed % 3 == 0   ? random_scoring(random, Alphabet::dna)
                          : seed % 3 == 1 ? megablast()
                                          : make_scoring(Alphabet::dna);
        if (seed % 10 == 0) scoring.gaps = kNoGaps;
        Bases query = random_letters(random, Alphabet::dna, between(random, 1, 200));
        // Tandem repeats tempt an extension to settle on the wrong diagonal.
        for (std::size_t i = 40, period = between(random, 1, 9); seed % 4 == 0 && i < query.size() * 2 / 3;
             ++i)
            query[i] = query[i - period];
        query[0] = 0;
        Bases subject = mutate(random, Alphabet::dna, query, between(random, 0, 15));
        subject[0] = 0;
        const int optimum = scoring.matrix.rows[0][0] +
                            best_from_start(scoring, Letters(query).subspan(1), Letters(subject).subspan(1));
        const bool backward = seed % 2 != 0;
        if (backward) std::ranges::reverse(query);
        if (backward) std::ranges::reverse(subject);
        const ExtensionRules rules(scoring.matrix, scoring.gaps, 1000);
        const Anchor anchor = backward ? Anchor{static_cast<std::uint32_t>(query.size() - 1),
                                                static_cast<std::uint32_t>(subject.size() - 1)}
                                       : Anchor{};
        std::optional<std::pair<Alignment, std::uint64_t>> first;
        on_every_target([&] {
            Extender traced(scoring.matrix, scoring.gaps, rules, Extender::Paths::traced),
                untraced(scoring.matrix, scoring.gaps, rules, Extender::Paths::omitted);
            const auto extend = [&](Extender& extender, int drop) {
                return extender.extend_from(query, LettersInMemory(subject), anchor, drop);
            };
            const Alignment full = extend(traced, 1 << 24), cut = extend(traced, rules.trial_drop());
            EXPECT_EQ(full.score, optimum);
            expect_consistent(full, query, subject, scoring);
            expect_consistent(cut, query, subject, scoring);
            EXPECT_EQ(extend(untraced, rules.trial_drop()).score, cut.score);
            if (!first) first = {cut, traced.cells()};
            EXPECT_TRUE(*first == std::pair(cut, traced.cells()));
        });
    }
}

TEST(Extender, CrossesManyLegs) {
    std::mt19937 random(1);
    const Scoring scoring = make_scoring(Alphabet::dna);
    const Bases query = plain_bases(random, 50'003);
    Bases subject;
    for (std::size_t i = 0; i < query.size(); ++i)
        if (i % 1000 != 500) subject.push_back(i % 10 == 5 ? (query[i] + 1) % kPlainBases : query[i]);
    const ExtensionRules rules(scoring.matrix, scoring.gaps, 1000);
    const Alignment alignment = Extender(scoring.matrix, scoring.gaps, rules, Extender::Paths::traced)
                                    .extend_from(query, LettersInMemory(subject), {}, rules.final_drop());
    expect_consistent(alignment, query, subject, scoring);
    EXPECT_EQ(alignment.query.size(), query.size());
    EXPECT_GE(alignment.score, 2 * 44'953 - 3 * 5'000 - 7 * 50);
}

TEST(Sampling, EveryChoiceFitsInAWord) {
    for (const unsigned word : {4, 5, 11, 16, 28, 29, 64, 1000}) {
        for (const std::uint64_t queries : {1, 1'000, 16'000'000}) {
            for (const std::uint64_t subjects : {1ULL, 3'000'000ULL, 1ULL << 40}) {
                const Sampling sampling = choose_sampling(word, queries, subjects);
                EXPECT_GE(sampling.key_letters, 1);
                EXPECT_LE(sampling.key_letters + sampling.period() - 1, word);
                EXPECT_EQ(std::gcd(sampling.query_step, sampling.subject_step), 1);
            }
        }
    }
}

// A search as the engine runs it.
class Seeds : public ::testing::Test {
protected:
    using Results = std::map<std::pair<std::uint32_t, std::uint64_t>, std::vector<Alignment>>;

    void use_subjects(Sequences sequences) {
        subjects = std::move(sequences);
        database = database_of(subjects, Alphabet::dna);
    }

    Results search(const Sequences& queries, int min_score, unsigned threads = 1,
                   std::optional<Range> part = {}) {
        std::vector<QueryStrand> strands = strands_of(queries, scoring);
        for (QueryStrand& strand : strands) strand.masked = masked;
        ThreadPool pool(threads);
        const auto scanner = make_seed_scanner(*database, pool, {word_size});
        RecordingListener listener(subjects.size(), min_score);
        const Range range = part.value_or(Range{0, subjects.size()});
        scanner->scan({strands, &scoring, nullptr, range, 0, &listener});
        EXPECT_TRUE(listener.completed_once(range));
        std::map<Results::key_type, std::pair<std::set<Region>, int>> pairs;
        for (const Candidate& candidate : listener.candidates) {
            auto& [regions, bound] = pairs[{candidate.strand, candidate.subject}];
            regions.insert(candidate.region);
            bound = std::max(bound, candidate.score);
        }
        Results results;
        for (const auto& [pair, found] : pairs) {
            const std::vector<Region> regions(found.first.begin(), found.first.end());
            const LettersInMemory subject(subjects[pair.second]);
            const PairAlignments aligned = scanner->align({strands[pair.first].profile,
                                                           &subject,
                                                           scoring.gaps,
                                                           min_score,
                                                           max_alignments,
                                                           regions,
                                                           {},
                                                           accept,
                                                           &pool});
            capped |= aligned.capped;
            int bound = found.second;
            for (const Alignment& alignment : aligned.alignments) {
                expect_consistent(alignment, queries[pair.first], subjects[pair.second], scoring);
                EXPECT_TRUE(alignment.score <= bound && alignment.score >= min_score);
                bound = alignment.score;
                results[pair].push_back(alignment);
            }
        }
        return results;
    }

    std::mt19937 random{7};
    Scoring scoring = make_scoring(Alphabet::dna);
    int word_size = 11;
    std::vector<Interval> masked;

    std::size_t max_alignments = 0;
    std::function<bool(const Alignment&)> accept;
    bool capped = false;
    Sequences subjects;
    std::unique_ptr<Database> database;
};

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
            const int optimum = reference_score({gene, &scoring.matrix}, copy, scoring.gaps);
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

TEST_F(Seeds, FiltersApplyBeforeTheLimitOnAlignments) {
    const Bases gene = plain_bases(random, 200), spacer(300, kAnyBase);
    use_subjects({joined({Letters(gene).first(100), spacer, gene, spacer, Letters(gene).last(150)})});
    max_alignments = 1;
    accept = [](const Alignment& alignment) { return alignment.score < 400; };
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

TEST_F(Seeds, AMicrosatelliteAlignsWithItselfOnce) {
    Bases repeat(3000);
    for (std::size_t i = 0; i < repeat.size(); ++i) repeat[i] = i % 2;
    use_subjects({repeat});
    const auto found = search({repeat}, 40)[{0, 0}];
    ASSERT_EQ(found.size(), 1);
    EXPECT_EQ(found[0].score, 6000);
    EXPECT_FALSE(capped);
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
    const ExtensionRules rules(scoring.matrix, scoring.gaps, word.size());
    const std::vector<Hit> hits(kMaxPairHits + 1, Hit{0, 0, 22, 0, 0, 11});
    Extender extender(scoring.matrix, scoring.gaps, rules, Extender::Paths::omitted);
    const LettersInMemory subject(word);
    RecordingListener listener(1, 22);
    for (const std::size_t count : {kMaxPairHits, kMaxPairHits + 1}) {
        std::vector<Candidate> candidates;
        add_candidates(std::span(hits).first(count), word, subject, 22, extender, listener, candidates);
        std::vector<Region> regions(candidates.size());
        std::ranges::transform(candidates, regions.begin(), &Candidate::region);
        const PairAlignments aligned =
            align_candidates({{word, &scoring.matrix}, &subject, scoring.gaps, 22, 0, regions}, rules);
        EXPECT_EQ(aligned.alignments.size(), 1);
        EXPECT_EQ(aligned.capped, count > kMaxPairHits);
    }
}

}  // namespace
}  // namespace strandline::seeds
