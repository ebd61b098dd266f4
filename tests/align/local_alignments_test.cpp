#include "align/local_alignments.hpp"

#include <atomic>
#include <cstdlib>
#include <sstream>

#include "align/pairs.hpp"

namespace strandline::testing {
namespace {

std::string text_of(const PairAlignments& found) {
    std::ostringstream text;
    for (const Alignment& alignment : found.alignments) text << alignment << '\n';
    return text.str() + (found.capped ? "capped" : "");
}

// Random letters with relatives of the motifs and with tandem repeats among them.
Codes mosaic(std::mt19937& random, Alphabet alphabet, const std::vector<Codes>& motifs, std::size_t length) {
    Codes letters;
    while (letters.size() < length) {
        const Codes& motif = motifs[random() % motifs.size()];
        const int kind = between(random, 0, 5);
        if (kind < 3) letters = letters + random_letters(random, alphabet, between(random, 1, 120));
        if (kind == 3) letters = letters + motif;
        if (kind > 3) letters = letters + mutate(random, alphabet, motif, between(random, 0, 40));
    }
    letters.resize(length);
    return letters;
}

std::unique_ptr<Pair> random_pair(std::mt19937& random, int longest) {
    const Alphabet alphabet = random() % 2 ? Alphabet::protein : Alphabet::dna;
    const std::vector<Codes> motifs{
        random_letters(random, alphabet, between(random, 5, 60)),
        random_letters(random, alphabet, between(random, 30, longest)),
        repeated(random_letters(random, alphabet, between(random, 1, 5)), between(random, 5, 50))};
    const Codes query = mosaic(random, alphabet, motifs, between(random, 1, longest));
    const Codes subject =
        random() % 16 ? mosaic(random, alphabet, motifs, between(random, 1, longest)) : query;
    auto pair = std::make_unique<Pair>(query, subject, harsh_scoring(random, alphabet));
    const int best = reference_score(pair->search.query, subject, pair->search.gaps);
    pair->search.min_score = std::max(1, best / between(random, 1, 8));
    if (random() % 2) pair->search.best_score = best;
    if (random() % 4 == 0) pair->search.max_alignments = between(random, 1, 3);
    if (random() % 4 == 0) pair->search.accept = [](const Alignment& found) { return found.score % 3 != 0; };
    return pair;
}

Tuning random_tuning(std::mt19937& random, const PairCap& cap) {
    Tuning tuning;
    tuning.tile_rows = kVectorBytes * (random() % 3 ? 1 : between(random, 2, 4));
    tuning.tile_columns = random() % 3 ? between(random, 3, 24) : between(random, 25, 300);
    if (random() % 4) tuning.kept_cells = 0;
    if (random() % 2) tuning.border_bytes = between(random, 0, 40'000);
    tuning.cap = cap;
    return tuning;
}

// The cell at which an alignment first reaches a score.
Region first_reaching(const Pair& pair, const Alignment& alignment, int goal) {
    std::uint32_t i = alignment.query.begin, j = alignment.subject.begin;
    int score = 0;
    for (const auto [edit, length] : alignment.path) {
        if (edit != Edit::pair) {
            (edit == Edit::query_only ? i : j) += length;
            score -= pair.search.gaps.open + static_cast<int>(length) * pair.search.gaps.extend;
            continue;
        }
        for (const std::uint32_t end = i + length; i < end; ++i, ++j)
            if ((score += pair.search.query.row(i)[pair.subject[j]]) >= goal) return {{i, i + 1}, {j, j + 1}};
    }
    throw std::logic_error("the alignment never reaches the score");
}

// The least that PairSearch::regions may hold for the first `count` alignments, and some false alarms.
std::vector<Region> random_cover(std::mt19937& random, const Pair& pair, std::size_t count) {
    std::vector<Region> regions;
    PairSearch every = pair.search;
    every.accept = [&](const Alignment& alignment) {
        const int goal = random() % 2 ? every.min_score : between(random, 1, every.min_score);
        regions.push_back(first_reaching(pair, alignment, goal));
        return false;
    };
    (void)reference_alignments(every, {.budget = count, .least_charge = 1, .most_charge = 1});
    const auto any_part = [&](const Codes& letters) {
        const std::uint32_t begin = random() % letters.size(), size = between(random, 1, 200);
        return Interval{begin, std::min<std::uint32_t>(begin + size, letters.size())};
    };
    for (int alarms = between(random, regions.empty() ? 1 : 0, 2); alarms > 0; --alarms)
        regions.push_back({any_part(pair.query), any_part(pair.subject)});
    std::shuffle(regions.begin(), regions.end(), random);
    return regions;
}

// Ends the search after eight alignments at most, which keeps the reference quick.
constexpr PairCap kSmallCap{.alignments = 4, .budget = 4, .least_charge = 1, .most_charge = 1};

// STRANDLINE_TEST_ROUNDS multiplies the number of random cases.
unsigned rounds(unsigned usual) {
    const char* factor = std::getenv("STRANDLINE_TEST_ROUNDS");
    return usual * (factor ? std::stoul(factor) : 1);
}

TEST(LocalAlignments, EqualTheReferenceWithAnyTilesOnEveryTarget) {
    for (unsigned seed = 0; seed < rounds(150); ++seed) {
        std::mt19937 random(seed);
        const auto pair = random_pair(random, 280);
        const std::string expected = text_of(reference_alignments(pair->search, kSmallCap));
        ASSERT_EQ(text_of(local_alignments(pair->search, {.cap = kSmallCap})), expected) << "seed " << seed;
        on_every_target([&] {
            ASSERT_EQ(text_of(local_alignments(pair->search, random_tuning(random, kSmallCap))), expected)
                << "seed " << seed;
        });
    }
}

TEST(LocalAlignments, EqualTheReferenceWithAnyRegionsAndThreads) {
    ThreadPool pool(3);
    for (unsigned seed = 0; seed < rounds(80); ++seed) {
        std::mt19937 random(seed);
        const auto pair = random_pair(random, 560);
        const std::string expected = text_of(reference_alignments(pair->search, kSmallCap));
        const std::vector<Region> regions = random_cover(random, *pair, 9);
        pair->search.regions = regions;
        if (seed % 8 == 0) pair->search.pool = &pool;
        on_every_target([&] {
            ASSERT_EQ(text_of(local_alignments(pair->search, random_tuning(random, kSmallCap))), expected)
                << "seed " << seed;
        });
    }
}

TEST(LocalAlignments, EqualTheReferenceDownToTheLastPair) {
    for (unsigned seed = 0; seed < rounds(40); ++seed) {
        std::mt19937 random(seed);
        const Pair pair(random_letters(random, Alphabet::dna, between(random, 60, 80)),
                        random_letters(random, Alphabet::dna, between(random, 1, 20)),
                        match_mismatch(between(random, 1, 3), -1, {between(random, 0, 1), 1}));
        ASSERT_EQ(text_of(local_alignments(pair.search, random_tuning(random, {}))),
                  text_of(reference_alignments(pair.search)))
            << "seed " << seed;
    }
}

}  // namespace
}  // namespace strandline::testing
