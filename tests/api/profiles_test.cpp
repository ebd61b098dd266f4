// Profiles and rounds through the library: the promises, the E-values, and what keeps a profile from
// drifting.
#include <gtest/gtest.h>

#include <map>

#include "align/reference.hpp"
#include "common/errors.hpp"
#include "common/planted_families.hpp"
#include "profile/model.hpp"

namespace strandline::testing {
namespace {

class Profiles : public ::testing::Test {
protected:
    static std::vector<QueryResult> results_of(Searcher& searcher, const std::vector<NamedSequence>& queries,
                                               const SearchRequest& request) {
        return Search(searcher, read_sequences(queries, {Alphabet::protein}), request).results();
    }

    static std::vector<QueryResult> results_of(Searcher& searcher, std::vector<Sequence> profiles,
                                               const SearchRequest& request) {
        std::ranges::reverse(profiles);
        const auto next = [&](Sequence& sequence) {
            if (profiles.empty()) return false;
            sequence = std::move(profiles.back());
            profiles.pop_back();
            return true;
        };
        return Search(searcher, {.alphabet = Alphabet::protein, .next = next, .has_profiles = true}, request)
            .results();
    }

    // Each query that has hits, with the family that they make.
    static std::vector<Sequence> profiles_of(Searcher& searcher, const std::vector<NamedSequence>& queries) {
        std::vector<Sequence> profiles;
        for (QueryResult& result : results_of(searcher, queries, {.rounds = {.reports_all = true}}))
            if (!result.next_family.empty())
                profiles.emplace_back(std::move(result.query)).family = std::move(result.next_family);
        return profiles;
    }

    static std::ptrdiff_t count_hits(const QueryResult& result, std::string_view word) {
        return std::ranges::count_if(result.hits,
                                     [&](const Hit& hit) { return hit.title.find(word) != word.npos; });
    }

    static std::vector<std::tuple<std::string, int, double>> ranking(const QueryResult& result) {
        std::vector<std::tuple<std::string, int, double>> hits;
        hits.reserve(result.hits.size());
        for (const Hit& hit : result.hits)
            hits.emplace_back(hit.title, hit.hsps[0].score, hit.hsps[0].evalue);
        return hits;
    }
};

TEST_F(Profiles, LaterRoundsFindRemoteRelativesAndConverge) {
    const PlantedFamilies planted(1, 4);
    for (const Alphabet alphabet : {Alphabet::protein, Alphabet::dna}) {
        Searcher searcher(planted.database(alphabet), {.device = DeviceChoice::cpu});
        const auto once = results_of(searcher, planted.queries, {}),
                   iterated = results_of(searcher, planted.queries, {.rounds = {9}});
        ASSERT_EQ(iterated.size(), 5);
        for (std::size_t i = 0; i < 4; ++i) {
            EXPECT_EQ(iterated[i].number, i);
            EXPECT_EQ(iterated[i].query, once[i].query);
            EXPECT_EQ(count_hits(once[i], "_far_"), 0);
            EXPECT_GE(count_hits(iterated[i], "_far_"),
                      alphabet == Alphabet::dna ? 1 : PlantedFamilies::kFar);
            EXPECT_EQ(count_hits(iterated[i], "other"), 0);
            EXPECT_TRUE(iterated[i].converged && iterated[i].round < 5);
        }
        EXPECT_TRUE(iterated[4].hits.empty() && iterated[4].round == 1);
    }
}

TEST_F(Profiles, RawScoresAreOptimalAndNoSubjectIsMissed) {
    const PlantedFamilies planted(2, 2, 60);
    Searcher searcher(planted.database(), {.device = DeviceChoice::cpu});
    const Scoring scoring = make_scoring(Alphabet::protein);
    for (const QueryResult& result :
         results_of(searcher, profiles_of(searcher, planted.queries), {.min_score = 22})) {
        const ProfileModel model = build_profile(result.query, scoring);
        std::map<std::string, int> expected, found;
        for (const auto& [title, letters] : planted.subjects)
            if (const int score = reference_score({result.query.letters, Alphabet::protein, model.scores},
                                                  encode(letters, Alphabet::protein), scoring.gaps);
                score >= 22)
                expected[title] = score;
        for (const Hit& hit : result.hits)
            found[hit.title] = std::ranges::max(hit.hsps, {}, &Hsp::score).score;
        EXPECT_GT(expected.size(), 30);
        EXPECT_EQ(found, expected);
    }
}

// Chance hits are ranked by their sums, which may be better or worse than their raw scores.
TEST_F(Profiles, AnyLimitGivesTheStartOfTheWholeList) {
    const PlantedFamilies planted(3, 3, 300);
    Searcher searcher(planted.database(), {.device = DeviceChoice::cpu});
    const auto whole = results_of(searcher, planted.queries, {.top = 0, .evalue = 300.0, .rounds = {3}});
    for (const auto& [top, evalue] :
         {std::pair(1, 1e-3), {28, 10.0}, {45, 300.0}, {0, 1e-40}, {0, 1.0}, {0, 20.0}}) {
        const auto some = results_of(
            searcher, planted.queries,
            {.top = static_cast<std::uint64_t>(top), .max_hsps = top % 2U, .evalue = evalue, .rounds = {3}});
        for (std::size_t i = 0; i < 3; ++i) {
            auto expected = ranking(whole[i]);
            std::erase_if(expected, [evalue = evalue](const auto& hit) { return std::get<2>(hit) > evalue; });
            const bool is_cut = top != 0 && std::ssize(expected) > top;
            if (is_cut) expected.resize(top);
            EXPECT_EQ(ranking(some[i]), expected) << top << ", " << evalue;
            EXPECT_EQ(some[i].cut, is_cut);
        }
    }
}

TEST_F(Profiles, ThreadsMemoryAndOtherQueriesChangeNoByte) {
    PlantedFamilies planted(4, 12);
    Searcher one(planted.database(), {.device = DeviceChoice::cpu, .threads = 1}),
        three(planted.database(), {.device = DeviceChoice::cpu, .threads = 3, .memory = 32 << 20});
    const SearchRequest request{.evalue = 1, .rounds = {3}};
    const std::string expected = planted.report(one, request, "6");
    EXPECT_TRUE(planted.report(three, request, "6") == expected);
    planted.queries.resize(1);
    EXPECT_TRUE(expected.starts_with(planted.report(three, request, "6")));
}

TEST_F(Profiles, ShuffledColumnsHitAsOftenAsTheirEvaluesSay) {
    const PlantedFamilies planted(5, 20, 0), unrelated(6, 0, 500);
    Searcher of_families(planted.database(), {.device = DeviceChoice::cpu}),
        searcher(unrelated.database(), {.device = DeviceChoice::cpu});
    std::vector<Sequence> shuffled;
    std::mt19937 random(1);
    for (const Sequence& query : profiles_of(of_families, planted.queries)) {
        const auto columns = build_profile(query, make_scoring(Alphabet::protein)).frequencies;
        for (int copy = 0; copy < 3; ++copy) {
            Family& family = shuffled.emplace_back(query).family = {.frequencies = columns};
            std::ranges::shuffle(family.frequencies, random);
        }
    }
    const auto results = results_of(searcher, shuffled, {.evalue = 5});
    for (const double evalue : {1, 5}) {
        double hits = 0;
        for (const QueryResult& result : results)
            hits += std::ranges::count_if(result.hits,
                                          [&](const Hit& hit) { return hit.hsps[0].evalue <= evalue; });
        EXPECT_LT(std::abs(std::log(hits / results.size() / evalue)), std::log(3)) << hits;
    }
}

// The query's relatives have another domain where it has letters that, by chance, begin a little like that.
TEST_F(Profiles, OverextendedHitsDoNotBringTheirOtherDomainIn) {
    std::mt19937 random(7);
    const PlantedFamily own(random, 150), other(random, 100);
    std::string tail = usual_protein(random, 100);
    for (std::size_t i = 0; i < 60; i += 4) tail[i] = other.founder()[i];
    PlantedFamilies planted(7, 0);
    for (int i = 0; i < 20; ++i) {
        planted.subjects.push_back(
            {"both" + std::to_string(i), own.member(random, 20) + other.member(random, 10)});
        planted.subjects.push_back({"foreign" + std::to_string(i), other.member(random, 30)});
    }
    Searcher searcher(planted.database(), {.device = DeviceChoice::cpu});
    const std::vector<NamedSequence> queries = {{"q", own.founder() + tail}};
    const QueryResult first = results_of(searcher, queries, {})[0],
                      last = results_of(searcher, queries, {.rounds = {5}})[0];
    EXPECT_GE(std::ranges::count_if(first.hits, [](const Hit& hit) { return hit.hsps[0].query.end > 190; }),
              5);
    EXPECT_EQ(count_hits(last, "both"), 20);
    EXPECT_EQ(count_hits(last, "foreign"), 0);
}

TEST_F(Profiles, ABiasedStretchDrawsNoBiasedSubjects) {
    std::mt19937 random(8);
    const auto biased = [&] {
        std::string stretch(120, ' ');
        for (char& letter : stretch) letter = std::string_view("QQQEEKKLAS")[random() % 10];
        return stretch;
    };
    const PlantedFamily own(random, 150);
    PlantedFamilies planted(8, 0);
    for (int i = 0; i < 20; ++i) {
        planted.subjects.push_back({"both" + std::to_string(i), own.member(random, 40) + biased()});
        planted.subjects.push_back({"foreign" + std::to_string(i), usual_protein(random, 100) + biased()});
    }
    Searcher searcher(planted.database(), {.device = DeviceChoice::cpu});
    const std::vector<NamedSequence> queries = {{"q", own.founder() + biased()}};
    EXPECT_EQ(count_hits(results_of(searcher, queries, {.composition = CompositionMode::none})[0], "foreign"),
              20);
    const QueryResult last = results_of(searcher, queries, {.rounds = {5}})[0];
    EXPECT_EQ(count_hits(last, "both"), 20);
    EXPECT_EQ(count_hits(last, "foreign"), 0);
}

TEST_F(Profiles, RefuseWhatTheyCannotServe) {
    const auto refusal = [](const SearchRequest& request, Alphabet queries, bool has_profiles) {
        return error_of([&] { std::ignore = resolve(request, queries, Alphabet::protein, has_profiles); },
                        Fault::usage);
    };
    EXPECT_MENTIONS(refusal({.rounds = {2}}, Alphabet::dna, false), "protein queries");
    EXPECT_MENTIONS(refusal({.rounds = {0}}, Alphabet::protein, false), "from 1 to 100");
    EXPECT_MENTIONS(refusal({.scoring = {.ungapped = true}}, Alphabet::protein, true), "gap costs");
    EXPECT_MENTIONS(refusal({.seeds = SeedLevel::fast}, Alphabet::protein, true), "plain sequences");
}

}  // namespace
}  // namespace strandline::testing
