#include "search/winnowing.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <random>
#include <set>

#include "search/ranking.hpp"

namespace strandline {
namespace {

// Each alignment has its own number as its start on the subject.
using Numbers = std::set<std::uint32_t>;
using Beats = std::function<bool(const Hsp&, const Hsp&)>;

QueryResult random_result(std::mt19937& random, SearchMode mode, std::uint32_t length,
                          std::uint32_t subjects) {
    const std::uint32_t width = translates_query(mode) ? 3 : 1;
    QueryResult result;
    result.query.letters.resize(length * width);
    for (std::uint32_t subject = 0, number = 0; subject < subjects; ++subject) {
        Hit& hit = result.hits.emplace_back();
        hit.input_position = subject;
        for (std::uint32_t left = 1 + random() % 4; left > 0; --left) {
            const std::uint32_t size = 1 + random() % std::min(length, 300U),
                                begin = random() % (length - size + 1);
            Hsp& hsp = hit.hsps.emplace_back();
            hsp.score = static_cast<int>(size * (2 + random() % 3));
            hsp.evalue = (1.0 + subject % 3) / hsp.score;
            hsp.query = {begin * width, (begin + size) * width};
            hsp.subject = {number, number + 1};
            ++number;
            hsp.query_frame = width == 3 && random() % 2 == 0 ? -1 : 1;
            hsp.subject_frame = random() % 2 == 0 ? -1 : 1;
        }
        sort_hsps(hit.hsps);
    }
    sort_hits(result.hits);
    return result;
}

Numbers numbers_in(const std::vector<Hit>& hits) {
    Numbers numbers;
    for (const Hit& hit : hits)
        for (const Hsp& hsp : hit.hsps) numbers.insert(hsp.subject.begin);
    return numbers;
}

// One round, in which each alignment meets all that are present.
void play_plainly(std::vector<Hit>& hits, int lives, const Beats& beats) {
    std::vector<std::pair<Hsp, int>> present;
    for (const Hit& hit : hits)
        for (const Hsp& hsp : hit.hsps) {
            int left = lives;
            for (const auto& [other, _] : present)
                left -= other.query_frame == hsp.query_frame && beats(other, hsp);
            if (left <= 0) continue;
            for (auto& [other, its] : present)
                its -= other.query_frame == hsp.query_frame && beats(hsp, other);
            std::erase_if(present, [](const auto& one) { return one.second <= 0; });
            present.emplace_back(hsp, left);
        }
    Numbers kept;
    for (const auto& [hsp, _] : present) kept.insert(hsp.subject.begin);
    for (Hit& hit : hits)
        std::erase_if(hit.hsps, [&](const Hsp& hsp) { return !kept.contains(hsp.subject.begin); });
    std::erase_if(hits, [](const Hit& hit) { return hit.hsps.empty(); });
    sort_hits(hits);
}

bool dominates_plainly(const Hsp& a, const Hsp& b) {
    const std::int64_t a_size = a.query.size(), b_size = b.query.size(),
                       overlap = std::int64_t{std::min(a.query.end, b.query.end)} -
                                 std::max(a.query.begin, b.query.begin),
                       lead = 3 * (a.score - b.score) * (a_size + b_size) +
                              (a.score + b.score) * (a_size - b_size);
    if (2 * overlap < b_size) return false;
    if (lead != 0) return lead > 0;
    return a.score != b.score ? a.score > b.score : a.subject.begin < b.subject.begin;
}

TEST(Winnowing, CullingEqualsThePlainRule) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        std::mt19937 random(seed);
        const SearchMode mode = seed % 2 == 0 ? SearchMode::blastn : SearchMode::blastx;
        const unsigned limit = 1 + seed % 5;
        QueryResult result = random_result(random, mode, 5 + seed * seed / 20, seed % 60);
        std::vector<Hit> expected = result.hits;
        std::ranges::sort(expected, {}, &Hit::input_position);
        play_plainly(expected, limit == 1 ? 1 : limit + 3, dominates_plainly);
        play_plainly(expected, limit, dominates_plainly);
        winnow(result, {.mode = mode, .culling_limit = limit});
        ASSERT_EQ(numbers_in(result.hits), numbers_in(expected)) << "seed " << seed;
    }
}

TEST(Winnowing, BestHitsEqualThePlainRule) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        std::mt19937 random(seed);
        const SearchMode mode = seed % 2 == 0 ? SearchMode::blastn : SearchMode::blastx;
        const std::uint32_t width = translates_query(mode) ? 3 : 1;
        const BestHitRule rule{0.05 * (1 + seed % 9), 0.07 * (1 + seed % 7)};
        QueryResult result = random_result(random, mode, 5 + seed * seed / 20, seed % 60);
        std::vector<Hit> expected = result.hits;
        std::ranges::sort(expected, {}, &Hit::input_position);
        for (const double overhang : {0.0, rule.overhang})
            play_plainly(expected, 1, [&](const Hsp& a, const Hsp& b) {
                const double a_size = 1.0 * a.query.size() / width, b_size = 1.0 * b.query.size() / width;
                const std::uint32_t reach = static_cast<std::uint32_t>(a_size * overhang) * width;
                return a.query.begin <= b.query.begin + reach && a.query.end + reach >= b.query.end &&
                       a.evalue <= b.evalue && a.score / a_size * (1 - rule.score_edge) > b.score / b_size;
            });
        winnow(result, {.mode = mode, .best_hit = rule});
        ASSERT_EQ(numbers_in(result.hits), numbers_in(expected)) << "seed " << seed;
    }
}

TEST(Winnowing, ASubjectKeepsWhatNoBetterAlignmentCovers) {
    std::vector<Hsp> hsps;
    for (const Interval query : {Interval{100, 200}, {97, 203}, {96, 150}, {150, 204}, {93, 120}, {10, 20}})
        hsps.push_back({.query = query, .query_frame = 1, .subject_frame = hsps.size() % 2 == 0 ? 1 : -1});
    drop_covered(hsps, SearchMode::blastn);
    std::vector<std::uint32_t> starts;
    starts.reserve(hsps.size());
    for (const Hsp& hsp : hsps) starts.push_back(hsp.query.begin);
    // That from 150 falls to the one from 97 on its own strand, before this falls to the first.
    EXPECT_EQ(starts, (std::vector<std::uint32_t>{100, 96, 10}));
}

TEST(Winnowing, ARemnantGoesWithTheAlignmentThatCutIt) {
    for (const int rival : {400, 600}) {
        const std::vector<Hsp> pair = {{.score = 500, .query = {50, 900}},
                                       {.score = 30, .query = {0, 30}, .cut_by = 500}};
        QueryResult result{
            .hits = {{.hsps = pair}, {.input_position = 1, .hsps = {{.score = rival, .query = {50, 900}}}}}};
        winnow(result, {.culling_limit = 1});
        ASSERT_EQ(result.hits.size(), 1);
        EXPECT_EQ(result.hits[0].hsps.size(), rival < 500 ? 2 : 1);
    }
}

// Comparing all pairs would take minutes.
TEST(Winnowing, CopesWithManyAlignmentsSpreadOutOrPiledUp) {
    for (const std::uint32_t length : {400, 10'000'000}) {
        std::mt19937 random(length);
        const QueryResult all = random_result(random, SearchMode::blastn, length, 50'000);
        for (const SearchOptions& options :
             {SearchOptions{.culling_limit = 2}, {.best_hit = BestHitRule{0.1, 0.49}}}) {
            QueryResult result = all;
            winnow(result, options);
            EXPECT_GT(result.hits.size(), 0);
            EXPECT_LT(result.hits.size(), all.hits.size());
        }
    }
}

}  // namespace
}  // namespace strandline
