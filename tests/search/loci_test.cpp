#include "search/loci.hpp"

#include <gtest/gtest.h>

#include "common/planted_hits.hpp"
#include "scan/cpu/cpu_scanner.hpp"

namespace strandline::testing {
namespace {

// The rule, with a count for each letter.
std::vector<QueryResult> plainly_per_locus(std::vector<QueryResult> results, unsigned per_locus) {
    for (QueryResult& result : results) {
        std::vector<std::pair<Rank, Hsp*>> all;
        for (Hit& hit : result.hits)
            for (Hsp& hsp : hit.hsps) all.emplace_back(Rank(hsp.evalue, hsp.score, hit.input_position), &hsp);
        std::stable_sort(all.begin(), all.end(),
                         [](const auto& a, const auto& b) { return a.first < b.first; });
        std::vector<unsigned> depths(result.query.letters.size());
        for (const auto& [rank, hsp] : all) {
            const std::span range = std::span(depths).subspan(hsp->query.begin, hsp->query.size());
            if (2 * std::ranges::count_if(range, [&](unsigned depth) { return depth >= per_locus; }) >=
                std::ssize(range))
                hsp->score = 0;
            else
                for (unsigned& depth : range) ++depth;
        }
        for (Hit& hit : result.hits) std::erase_if(hit.hsps, [](const Hsp& hsp) { return hsp.score == 0; });
        std::erase_if(result.hits, [](const Hit& hit) { return hit.hsps.empty(); });
        sort_hits(result.hits);
    }
    return results;
}

// One long query, and subjects that are pieces of it. They overlap in chains, so that a later one can set
// free what an earlier one covered.
struct Contig {
    Contig(SearchMode mode, unsigned seed, std::size_t codons) {
        std::mt19937 random(seed);
        const GeneticCode code(1);
        const std::vector<Letter> bases = random_gene(random, codons);
        queries.push_back(mode == SearchMode::blastp ? code.translate(bases, 1) : bases);
        const Alphabet alphabet = mode == SearchMode::blastn ? Alphabet::dna : Alphabet::protein;
        Sequences subjects(150);
        for (std::vector<Letter>& subject : subjects) {
            // Long subjects are finished first, and must not be the best.
            subject = random_letters(random, alphabet, between(random, 0, 1000));
            for (int pieces = between(random, 1, 2); pieces > 0; --pieces) {
                const std::size_t length = between(random, 40, 160);
                const Letters gene = Letters(bases).subspan(3 * (random() % (codons - length)), 3 * length);
                const std::vector<Letter> piece = mutate(
                    random, alphabet, alphabet == Alphabet::dna ? gene : Letters(code.translate(gene, 1)),
                    between(random, 0, 25));
                subject.insert(subject.end(), piece.begin(), piece.end());
            }
        }
        subjects.push_back(subjects.front());  // A tie.
        database = database_of(subjects, alphabet);
        options = {.mode = mode, .scoring = make_scoring(alphabet), .top = 0};
    }

    Sequences queries;
    std::unique_ptr<Database> database;
    SearchOptions options;
};

TEST(Loci, KeepWhatThePlainRuleDoesInAnyMemory) {
    ThreadPool pool(2);
    for (unsigned seed = 0; seed < 9; ++seed) {
        SCOPED_TRACE(seed);
        const SearchMode mode =
            std::array{SearchMode::blastp, SearchMode::blastn, SearchMode::blastx}[seed % 3];
        Contig contig(mode, seed, seed < 6 ? 1500 : 8400 / (mode == SearchMode::blastn ? 3 : 1));
        Engine ample(*contig.database, make_cpu_scanner(*contig.database, pool), pool),
            tight(*contig.database, make_cpu_scanner(*contig.database, pool), pool, 1 << 18);
        const std::vector<QueryResult> all = results_of(ample, contig.options, contig.queries);
        contig.options.per_locus = seed < 3 || seed >= 6 ? 1 : 3;
        const std::vector<std::string> expected = rows_of(plainly_per_locus(all, contig.options.per_locus));
        ASSERT_GT(expected.size(), 4);
        ASSERT_LT(expected.size(), rows_of(all).size());
        EXPECT_EQ(rows_of(results_of(ample, contig.options, contig.queries)), expected);
        EXPECT_EQ(rows_of(results_of(tight, contig.options, contig.queries)), expected);
    }
}

TEST(Loci, ComeBeforeTheCutsAndAfterTheMergingOfParts) {
    ThreadPool pool(2);
    Contig contig(SearchMode::blastx, 1, 1500);
    Engine engine(*contig.database, make_cpu_scanner(*contig.database, pool), pool);
    std::vector<QueryResult> expected =
        plainly_per_locus(results_of(engine, contig.options, contig.queries), 2);
    expected.front().hits.resize(12);
    expected.front().cut = true;
    for (Hit& hit : expected.front().hits) hit.hsps.resize(1);

    contig.options.per_locus = 2;
    contig.options.top = 12;
    contig.options.max_hsps = 1;
    EXPECT_EQ(rows_of(results_of(engine, contig.options, contig.queries)), rows_of(expected));
    std::vector<QueryResult> parts;
    for (const Range share : {Range{0, 60}, Range{60, 151}})
        parts.push_back(results_of(engine, options_for_parts(contig.options), contig.queries, share).front());
    EXPECT_EQ(rows_of({merge_parts(std::move(parts), contig.options)}), rows_of(expected));
}

TEST(Loci, AreCoveredOnlyByWhatIsKept) {
    const auto winners = [](std::initializer_list<Interval> best_first) {
        LocusContest contest(1);
        for (int place = 0; const Interval range : best_first) {
            Hit hit;
            hit.subject = hit.input_position = place;
            hit.hsps.emplace_back().query = range;
            hit.hsps.back().score = 100 - place++;
            contest.enter(hit);
        }
        return contest.winners();
    };
    using Subjects = std::vector<std::uint64_t>;
    EXPECT_EQ(winners({{0, 100}, {50, 150}}), Subjects{0});
    EXPECT_EQ(winners({{0, 100}, {51, 151}}), (Subjects{0, 1}));
    EXPECT_EQ(winners({{0, 100}, {0, 190}, {110, 190}}), (Subjects{0, 2}));  // A fusion hides no gene.
    EXPECT_EQ(winners({{0, 30}, {70, 100}, {0, 100}}), (Subjects{0, 1}));
}

}  // namespace
}  // namespace strandline::testing
