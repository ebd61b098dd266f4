#include "search/engine.hpp"

#include <gtest/gtest.h>

#include "align/reference.hpp"
#include "common/near_best.hpp"
#include "common/planted_hits.hpp"
#include "scan/cpu/cpu_scanner.hpp"
#include "scoring/statistics.hpp"
#include "search/ranking.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

using namespace strandline::testing;

std::vector<QueryResult> search(const Database& database, const SearchOptions& options,
                                const Sequences& queries, unsigned threads = 2) {
    ThreadPool pool(threads);
    Engine engine(database, make_cpu_scanner(database, pool), pool);
    return results_of(engine, options, queries);
}

std::vector<std::uint64_t> positions_of(const QueryResult& result) {
    std::vector<std::uint64_t> positions;
    positions.reserve(result.hits.size());
    for (const Hit& hit : result.hits) positions.push_back(hit.input_position);
    return positions;
}

SearchOptions protein_options() { return {.scoring = make_scoring(Alphabet::protein)}; }

// Relatives of all degrees and lengths, some of them twice, so that ranks tie.
Sequences family_of(std::mt19937& random, Letters parent, std::size_t size) {
    Sequences family;
    while (family.size() < size) {
        const Letters part = parent.first(between(random, parent.size() / 4, parent.size()));
        family.push_back(mutate(random, Alphabet::protein, part, between(random, 0, 70)));
        if (random() % 5 == 0) family.push_back(family.back());
    }
    return family;
}

// The input positions of all hits, best first, by the plain recurrence.
std::vector<std::uint64_t> plain_ranking(const Sequences& subjects, Letters query,
                                         const SearchOptions& options) {
    SearchSpace space{0, subjects.size()};
    for (const auto& subject : subjects) space.letters += subject.size();
    const QueryStatistics statistics(find_statistics(options.scoring).value(), query.size(), space);
    std::vector<std::tuple<double, int, std::int64_t>> ranked;
    for (std::int64_t i = 0; i < std::ssize(subjects); ++i) {
        const int score = reference_score({query, options.scoring.matrix}, subjects[i], options.scoring.gaps);
        const double evalue = statistics.evalue(score, subjects[i].size());
        if (evalue <= options.evalue) ranked.emplace_back(evalue < 1e-180 ? 0 : evalue, -score, -i);
    }
    std::sort(ranked.begin(), ranked.end());
    std::vector<std::uint64_t> positions(ranked.size());
    std::ranges::transform(ranked, positions.begin(), [](const auto& one) { return -std::get<2>(one); });
    return positions;
}

TEST(Engine, TheTopNAreThoseOfThePlainRecurrence) {
    for (unsigned seed = 0; seed < 4; ++seed) {
        std::mt19937 random(seed);
        const Sequences queries{random_letters(random, Alphabet::protein, seed == 0 ? 500 : 120)};
        Sequences subjects = family_of(random, queries[0], 80);
        SearchOptions options = protein_options();
        const std::vector<std::uint64_t> all = plain_ranking(subjects, queries[0], options);
        ASSERT_GT(all.size(), 20);
        const auto database = database_of(subjects, Alphabet::protein);
        for (const std::size_t top :
             {std::size_t{0}, std::size_t{1}, std::size_t{7}, all.size(), all.size() + 1}) {
            options.top = top;
            const QueryResult result = search(*database, options, queries).at(0);
            const std::size_t count = top == 0 ? all.size() : std::min(top, all.size());
            EXPECT_EQ(positions_of(result), std::vector(all.begin(), all.begin() + count)) << "seed " << seed;
            EXPECT_EQ(result.cut, count < all.size());
        }
    }
}

TEST(Engine, FiltersAndCorrectionsApplyBeforeTheCut) {
    std::mt19937 random(1);
    std::vector<Letter> query = random_letters(random, Alphabet::protein, 150);
    for (std::size_t i = 0; i < 70; ++i) query[i] = random() % 3;
    Sequences subjects = family_of(random, query, 60);
    const auto database = database_of(subjects, Alphabet::protein);
    for (const auto mode : {CompositionMode::none, CompositionMode::demote, CompositionMode::adjust_matrix}) {
        SearchOptions options = protein_options();
        options.composition = mode;
        options.top = 0;
        const std::size_t unfiltered = search(*database, options, {query}).at(0).hits.size();
        options.filters = {.identity = 55, .query_cover = 50};
        const auto all = positions_of(search(*database, options, {query}).at(0));
        ASSERT_GT(all.size(), 5);
        EXPECT_LT(all.size(), unfiltered);
        options.top = 5;
        EXPECT_EQ(positions_of(search(*database, options, {query}).at(0)),
                  std::vector(all.begin(), all.begin() + 5));
    }
}

// Hands the engine one subject at a time, as the scan of a large database does with its chunks.
class PiecewiseScanner final : public Scanner {
public:
    explicit PiecewiseScanner(const Sequences& subjects) : subjects_(subjects) {}

    void scan(const ScanJob& job) override {
        for (std::uint64_t subject = 0; subject < subjects_.size(); ++subject) {
            const Letters letters = subjects_[subject];
            const int score = reference_score(job.strands[0].profile, letters, job.scoring->gaps);
            const int threshold = job.listener->threshold(0, letters.size(), letters.size());
            highest_threshold = std::max(highest_threshold, threshold);
            if (score >= threshold) job.listener->add(std::array{Candidate{subject, 0, 0, score}});
            job.listener->complete({subject, subject + 1});
        }
    }
    [[nodiscard]] std::uint64_t batch_letters(std::uint64_t /*subject_letters*/) const override { return 1; }
    [[nodiscard]] ScannerReport report() const override { return {}; }

    int highest_threshold = 0;

private:
    const Sequences& subjects_;
};

TEST(Engine, ARisingThresholdLosesNoHitAndNoTie) {
    std::mt19937 random(2);
    const Sequences queries{random_letters(random, Alphabet::protein, 16)};
    Sequences subjects(25'000);
    for (auto& subject : subjects) {
        subject = queries[0];
        for (int i = 0; i < 3; ++i) subject[random() % subject.size()] = random() % kStandardResidues;
    }
    SearchOptions options = protein_options();
    options.top = 30;
    options.evalue = 10;
    const auto all = plain_ranking(subjects, queries[0], options);
    const auto database = database_of(subjects, Alphabet::protein);
    ThreadPool pool(2);
    auto scanner = std::make_unique<PiecewiseScanner>(subjects);
    const int& highest = scanner->highest_threshold;
    Engine engine(*database, std::move(scanner), pool);
    const QueryResult result = results_of(engine, options, queries).at(0);
    EXPECT_EQ(positions_of(result), std::vector(all.begin(), all.begin() + 30));
    EXPECT_GT(highest, result.hits.back().hsps[0].score - 10);
}

TEST(Engine, FindsEveryCopyOnBothStrandsAndInAllFrames) {
    for (const SearchMode mode : kSearchModes) {
        SCOPED_TRACE(static_cast<int>(mode));
        const PlantedSearch planted = plant_hits(mode, 3, mode == SearchMode::blastp ? 42'000 : 20'000);
        const auto results = search(*planted.database, planted.options, planted.queries);
        for (const Planted& copy : planted.planted) {
            const auto& hits = results.at(copy.query).hits;
            const auto hit = std::ranges::find(hits, 0, &Hit::input_position);
            ASSERT_NE(hit, hits.end());
            const auto is_the_copy = [&](const Hsp& hsp) {
                return hsp.subject == copy.place && hsp.query_row == hsp.subject_row &&
                       hsp.query.size() == planted.queries[copy.query].size() &&
                       (hsp.subject_frame < 0) == copy.reversed;
            };
            EXPECT_EQ(std::ranges::count_if(hit->hsps, is_the_copy), 1) << copy.place.begin;
        }
    }
}

// The copies tie, on both strands and in all frames.
TEST(Engine, FewerAlignmentsOfAPairAreTheStartOfMore) {
    for (const SearchMode mode : kSearchModes) {
        PlantedSearch planted = plant_hits(mode, 10, 4000);
        planted.queries[0].insert(planted.queries[0].end(), planted.queries[1].begin(),
                                  planted.queries[1].end());
        planted.queries[0].insert(planted.queries[0].end(), planted.queries[1].begin(),
                                  planted.queries[1].end());
        std::vector<QueryResult> cut = search(*planted.database, planted.options, planted.queries);
        for (const std::size_t most : {3, 2, 1}) {
            for (QueryResult& result : cut)
                for (Hit& hit : result.hits) hit.hsps.resize(std::min(hit.hsps.size(), most));
            planted.options.max_hsps = most;
            EXPECT_EQ(rows_of(search(*planted.database, planted.options, planted.queries)), rows_of(cut));
        }
    }
}

TEST(Ranking, OnlyListedSubjectsCapAListThatWasCut) {
    for (const std::uint64_t top : {1, 2}) {
        QueryResult strong{.hits = {{0, "strong", 9, {{.score = 9}}}}};
        QueryResult weak{.hits = {{1, "weak", 9, {{.score = 5}}, true}}, .capped = true};
        EXPECT_EQ(merge_parts({weak, strong}, {.top = top}).capped, top == 2);
    }
}

TEST(Engine, ThreadsAndPartsOfTheDatabaseChangeNothing) {
    for (const SearchMode mode : kSearchModes) {
        PlantedSearch planted = plant_hits(mode, 4, 3000);
        planted.options.top = 6;
        planted.options.culling_limit = mode == SearchMode::blastn ? 9 : 0;
        if (mode == SearchMode::blastx) planted.options.best_hit = BestHitRule{};
        if (planted.options.winnows()) planted.options.max_hsps = 2;
        const auto expected = rows_of(search(*planted.database, planted.options, planted.queries, 1));
        ASSERT_FALSE(expected.empty());

        ThreadPool pool(5);
        Engine engine(*planted.database, make_cpu_scanner(*planted.database, pool), pool);
        std::vector<std::vector<QueryResult>> parts(planted.queries.size());
        for (const Range subjects : {Range{0, 9}, Range{9, 9}, Range{9, planted.subjects.size()}}) {
            for (QueryResult& result :
                 results_of(engine, options_for_parts(planted.options), planted.queries, subjects))
                parts[result.number].push_back(std::move(result));
        }
        std::vector<QueryResult> merged(parts.size());
        for (std::size_t i = 0; i < parts.size(); ++i)
            merged[i] = merge_parts(std::move(parts[i]), planted.options);
        EXPECT_EQ(rows_of(merged), expected) << static_cast<int>(mode);
    }
}

// With so little, lists are finished after every few candidates, or wait on disk.
TEST(Engine, MemoryChangesNothing) {
    for (const SearchMode mode : kSearchModes) {
        PlantedSearch planted = plant_hits(mode, 11, 2000);
        if (mode == SearchMode::tblastn) planted.options.composition = CompositionMode::adjust_matrix;
        for (const std::uint64_t top : {1, 0}) {
            planted.options.top = top;
            const auto expected = rows_of(search(*planted.database, planted.options, planted.queries));
            ThreadPool pool(3);
            Engine engine(*planted.database, make_cpu_scanner(*planted.database, pool), pool, 4000);
            EXPECT_EQ(rows_of(results_of(engine, planted.options, planted.queries)), expected)
                << static_cast<int>(mode);
        }
    }
}

// Hands in every pair with a positive score, from all threads, as seeds would in a large family.
class FloodingScanner final : public Scanner {
public:
    FloodingScanner(const Database& database, ThreadPool& pool) : database_(database), pool_(pool) {}

    void scan(const ScanJob& job) override {
        pool_.for_each(database_.totals().count, [&](std::uint64_t subject) {
            std::vector<Letter> letters(database_.letters_of(subject).size());
            database_.read(database_.letters_of(subject), letters.data());
            std::vector<Candidate> found;
            for (std::uint32_t i = 0; i < job.strands.size(); ++i)
                if (const int score = reference_score(job.strands[i].profile, letters, job.scoring->gaps))
                    found.push_back({subject, i, 0, score});
            job.listener->add(found);
            job.listener->complete({subject, subject + 1});
        });
    }
    [[nodiscard]] std::uint64_t batch_letters(std::uint64_t /*subject_letters*/) const override {
        return 1 << 20;
    }
    [[nodiscard]] ScannerReport report() const override { return {}; }

private:
    const Database& database_;
    ThreadPool& pool_;
};

// Few of the lists have room for their early hits.
TEST(Engine, ManyQueriesOfOneFamilyLoseNothingInLittleMemory) {
    for (unsigned seed = 0; seed < 6; ++seed) {
        std::mt19937 random(seed);
        const std::vector<Letter> gene = random_gene(random, 30), protein = GeneticCode(1).translate(gene, 1);
        Sequences subjects = family_of(random, protein, 300);
        const auto database = database_of(subjects, Alphabet::protein);
        SearchOptions options = protein_options();
        options.mode = seed % 3 == 0 ? SearchMode::blastp : SearchMode::blastx;
        options.max_hsps = seed % 3 == 1 ? 1 : 0;
        options.composition = CompositionMode::demote;
        options.evalue = 10;
        options.top = 2;
        Sequences queries(30);
        for (auto& query : queries)
            query = seed % 3 == 0 ? mutate(random, Alphabet::protein, protein, 20)
                                  : mutate(random, Alphabet::dna, gene, 5);
        ThreadPool pool(4);
        Engine engine(*database, std::make_unique<FloodingScanner>(*database, pool), pool,
                      seed < 3 ? 100'000 : 400'000);
        EXPECT_EQ(rows_of(results_of(engine, options, queries)), rows_of(search(*database, options, queries)))
            << "seed " << seed;
    }
}

TEST(Engine, TheHitsNearTheBestAreThoseOfTheFullList) {
    for (unsigned seed = 0; seed < 10; ++seed) {
        PlantedSearch planted =
            plant_hits(kSearchModes[seed % kSearchModes.size()], seed, seed < 5 ? 100 : 9000);
        SearchOptions& options = planted.options;
        options.top = 0;
        if (options.mode != SearchMode::blastn)
            options.composition = seed == 3 ? CompositionMode::adjust_matrix : CompositionMode::demote;
        if (seed == 1) options.scoring = make_scoring(Alphabet::dna, {.match = 7, .mismatch = -4});
        const std::vector<QueryResult> all = search(*planted.database, options, planted.queries);
        for (const double within : {0, 12, 100}) {
            options.within = within;
            ASSERT_EQ(rows_of(search(*planted.database, options, planted.queries)),
                      rows_of(plainly_near_best(all, within)))
                << "seed " << seed << ", within " << within;
        }
    }
}

// Lists are finished early and raise the thresholds, and the filter drops many of the best candidates.
TEST(Engine, TheHitsNearTheBestLoseNothingInLittleMemory) {
    for (unsigned seed = 0; seed < 6; ++seed) {
        std::mt19937 random(seed);
        const std::vector<Letter> gene = random_gene(random, 30), protein = GeneticCode(1).translate(gene, 1);
        Sequences subjects = family_of(random, protein, 300);
        const auto database = database_of(subjects, Alphabet::protein);
        SearchOptions options = protein_options();
        options.mode = seed % 2 == 0 ? SearchMode::blastp : SearchMode::blastx;
        options.composition = CompositionMode::demote;
        options.filters.subject_cover = seed % 3 == 0 ? 100 : 0;
        options.evalue = 10;
        options.top = 0;
        Sequences queries(30);
        for (auto& query : queries)
            query = seed % 2 == 0 ? mutate(random, Alphabet::protein, protein, 20)
                                  : mutate(random, Alphabet::dna, gene, 5);
        const auto expected = rows_of(plainly_near_best(search(*database, options, queries), 10));
        options.within = 10;
        ThreadPool pool(4);
        Engine engine(*database, std::make_unique<FloodingScanner>(*database, pool), pool,
                      seed < 3 ? 1'000'000 : 4'000'000);
        EXPECT_EQ(rows_of(results_of(engine, options, queries)), expected) << "seed " << seed;
    }
}

// With a real scanner, whose later chunks see the raised thresholds.
TEST(Engine, TheHitsNearTheBestRaiseTheThresholds) {
    for (const SearchMode mode : {SearchMode::blastp, SearchMode::blastn}) {
        std::mt19937 random(4);
        const Alphabet alphabet = mode == SearchMode::blastn ? Alphabet::dna : Alphabet::protein;
        const std::vector<Letter> parent = random_letters(random, alphabet, 60);
        Sequences subjects(30'000), queries = {parent, mutate(random, alphabet, parent, 5)};
        for (auto& subject : subjects) subject = mutate(random, alphabet, parent, 12);
        const auto database = database_of(subjects, alphabet);
        SearchOptions options{.mode = mode, .scoring = make_scoring(alphabet), .top = 300};
        const auto expected = plainly_near_best(search(*database, options, queries), 3);
        ASSERT_LT(std::max(expected[0].hits.size(), expected[1].hits.size()), options.top);
        options.top = 0;
        options.within = 3;
        ThreadPool pool(1);
        Engine engine(*database, make_cpu_scanner(*database, pool), pool, 1'000'000);
        std::vector<QueryResult> results = results_of(engine, options, queries);
        for (QueryResult& result : results) result.cut = true;
        EXPECT_EQ(rows_of(results), rows_of(expected));
        QueryQueue queue(stream_of(queries));
        EXPECT_LT(engine.search({options, SubjectSet(*database), queue, [](auto&&) {}}).candidates,
                  subjects.size());
    }
}

// The subjects repeat the queries, so that a further alignment may pass the first once that is demoted.
TEST(Engine, ACrowdOfQueriesGetsTheStartOfItsFullLists) {
    std::mt19937 random(12);
    std::vector<Letter> parent = random_letters(random, Alphabet::protein, 40);
    for (std::size_t i = 0; i < 15; ++i) parent[i] = random() % 2;
    Sequences queries(800), subjects = family_of(random, parent, 30);
    for (auto& query : queries) query = mutate(random, Alphabet::protein, parent, 30);
    for (auto& subject : subjects)
        std::ranges::copy(mutate(random, Alphabet::protein, Letters(parent).last(25), 30),
                          std::back_inserter(subject));
    const auto database = database_of(subjects, Alphabet::protein);
    SearchOptions options = protein_options();
    options.composition = CompositionMode::demote;
    options.evalue = 1;
    options.top = 0;
    std::vector<QueryResult> cut = search(*database, options, queries);
    options.top = 8;
    options.max_hsps = 1;
    for (QueryResult& result : cut) {
        cut_to_top(result, options);
        for (Hit& hit : result.hits) hit.hsps.resize(1);
    }
    EXPECT_EQ(rows_of(search(*database, options, queries)), rows_of(cut));
}

TEST(Engine, AMaskTakesHitsAwayButShortensNone) {
    std::mt19937 random(5);
    std::vector<Letter> repeat(90), query = random_gene(random, 30);
    for (std::size_t i = 0; i < repeat.size(); ++i) repeat[i] = i % 2;
    query.insert(query.end(), repeat.begin(), repeat.end());
    for (const bool reversed : {false, true}) {
        Sequences subjects{query, repeat};
        for (auto& subject : subjects)
            if (reversed) reverse_complement(subject);
        const auto database = database_of(subjects, Alphabet::dna);
        SearchOptions options{.mode = SearchMode::blastn, .scoring = make_scoring(Alphabet::dna)};
        EXPECT_EQ(search(*database, options, {query}).at(0).hits.size(), 2);
        options.masks.dust.emplace();
        const QueryResult masked = search(*database, options, {query}).at(0);
        ASSERT_EQ(masked.hits.size(), 1);
        EXPECT_EQ(masked.hits[0].hsps.at(0).score, 2 * 180);
    }
}

TEST(Engine, WithoutStatisticsASubjectHasItsBestAlignmentOnly) {
    PlantedSearch planted = plant_hits(SearchMode::blastp, 6, 1500);
    planted.options.scoring = make_scoring(Alphabet::protein, {.gap_open = 3, .gap_extend = 7});
    const QueryResult result = search(*planted.database, planted.options, planted.queries).at(0);
    EXPECT_EQ(result.hits.size(), planted.subjects.size());
    for (const Hit& hit : result.hits) EXPECT_EQ(hit.hsps.size(), 1);
    EXPECT_TRUE(std::ranges::is_sorted(result.hits, std::greater{},
                                       [](const Hit& hit) { return hit.hsps[0].score; }));
    EXPECT_TRUE(std::isnan(result.hits[0].hsps[0].evalue));
}

// With no threshold every tile is flagged, and the regions are joined on the way.
TEST(Engine, WithoutAThresholdAChromosomeStillGetsItsBestAlignment) {
    std::mt19937 random(9);
    const Sequences queries{random_letters(random, Alphabet::dna, 30)};
    Sequences subjects{random_letters(random, Alphabet::dna, 700'000)};
    const SearchOptions options{
        .mode = SearchMode::blastn,
        .scoring = make_scoring(Alphabet::dna, {.match = 5, .mismatch = -3, .gap_open = 0, .gap_extend = 4}),
        .strands = Strands::plus};
    const int best = reference_score({queries[0], options.scoring.matrix}, subjects[0], options.scoring.gaps);
    EXPECT_EQ(
        search(*database_of(subjects, Alphabet::dna), options, queries).at(0).hits.at(0).hsps.at(0).score,
        best);
}

TEST(Engine, SaysWhenAQueryIsTooShort) {
    const PlantedSearch planted = plant_hits(SearchMode::blastp, 7, 1500);
    std::mt19937 random(7);
    const auto results = search(*planted.database, planted.options,
                                {{0, 0, 0}, random_letters(random, Alphabet::protein, 90)});
    EXPECT_TRUE(results.at(0).too_short);
    EXPECT_TRUE(results.at(1).hits.empty());
    EXPECT_FALSE(results.at(1).too_short);
}

TEST(Engine, ServesAgainAfterAFailureOrACancellation) {
    const PlantedSearch planted = plant_hits(SearchMode::blastp, 8, 1500);
    ThreadPool pool(3);
    Engine engine(*planted.database, std::make_unique<PiecewiseScanner>(planted.subjects), pool);
    const auto expected = rows_of(results_of(engine, planted.options, planted.queries));
    const SubjectSet subjects(*planted.database);
    QueryQueue failing(stream_of(planted.queries)), cancelled(stream_of(planted.queries));
    const auto fail = [](const std::vector<QueryResult>&) { throw Error(Fault::output, "the disk is full"); };
    EXPECT_THROW(engine.search({planted.options, subjects, failing, fail}), Error);
    std::stop_source stop;
    EXPECT_THROW(engine.search({planted.options, subjects, cancelled, [](const auto&) {},
                                [&](double) { stop.request_stop(); }, stop.get_token()}),
                 Cancelled);
    EXPECT_EQ(rows_of(results_of(engine, planted.options, planted.queries)), expected);
}

}  // namespace
}  // namespace strandline
