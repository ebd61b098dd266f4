#include "align/local_alignments.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "align/guessed_rivals.hpp"
#include "align/pairs.hpp"
#include "align/small_grid.hpp"

namespace strandline::testing {
namespace {

Tuning random_tuning(std::mt19937& random, std::size_t most_alignments = kMaxPairAlignments) {
    Tuning tuning{.small_cells = 0};
    tuning.tile_rows = kVectorBytes * (random() % 3 ? 1 : between(random, 2, 4));
    tuning.tile_columns = random() % 3 ? between(random, 3, 24) : between(random, 25, 300);
    if (random() % 4) tuning.kept_cells = 0;
    if (random() % 2) tuning.border_bytes = between(random, 0, 40'000);
    tuning.most_alignments = most_alignments;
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

// The cells that reach min_score, which a scan reports at the least.
std::vector<Region> cells_at_threshold(const Pair& pair) {
    std::vector<Region> regions;
    const GapCosts gaps = pair.search.gaps;
    std::vector<int> h(pair.query.size()), e(h.size());
    for (std::uint32_t j = 0; j < pair.subject.size(); ++j) {
        int diagonal = 0, f = 0;
        for (std::uint32_t i = 0; i < h.size(); ++i) {
            const int cell = std::max({0, diagonal + pair.search.query.row(i)[pair.subject[j]], e[i], f});
            diagonal = std::exchange(h[i], cell);
            e[i] = std::max(e[i] - gaps.extend, cell - gaps.first());
            f = std::max(f - gaps.extend, cell - gaps.first());
            if (cell < pair.search.min_score) continue;
            if (!regions.empty() && regions.back().subject.begin == j && regions.back().query.end == i)
                ++regions.back().query.end;
            else
                regions.push_back(Region::cell(i, j));
        }
    }
    return regions;
}

// The least that PairSearch::regions may hold for the first `count` alignments, and some false alarms. The
// reference does not show those that are hidden or masked, so there a scan's regions stand in.
std::vector<Region> random_cover(std::mt19937& random, const Pair& pair, std::size_t count) {
    std::vector<Region> regions;
    if (pair.search.has_masks() || pair.search.query.alphabet() == Alphabet::protein) {
        regions = cells_at_threshold(pair);
    } else {
        const int min_score = pair.search.min_score;
        for (const Alignment& alignment : reference_alignments(pair.search, count).alignments)
            regions.push_back(first_reaching(
                pair, alignment,
                random() % 2 ? min_score : between(random, pair.search.region_score, min_score)));
    }
    for (int alarms = between(random, regions.empty() ? 1 : 0, 2); alarms > 0; --alarms)
        regions.push_back(random_region(random, pair, 200));
    std::shuffle(regions.begin(), regions.end(), random);
    return regions;
}

// Keeps the reference quick.
constexpr std::size_t kSmallCap = 5;

// STRANDLINE_TEST_ROUNDS multiplies the number of random cases.
unsigned rounds(unsigned usual) {
    const char* factor = std::getenv("STRANDLINE_TEST_ROUNDS");
    return usual * (factor ? std::stoul(factor) : 1);
}

TEST(LocalAlignments, APollCanCancelInTheMiddleOfAPair) {
    int cancelled = 0;
    for (unsigned seed = 0; seed < 40; ++seed) {
        std::mt19937 random(seed);
        const auto pair = random_pair(random, 280);
        const Tuning tuning = seed % 2 == 0 ? Tuning{} : Tuning{.small_cells = 0};
        if (local_alignments(pair->search, tuning).alignments.size() < 2) continue;
        const std::function<void()> poll = [calls = 0]() mutable {
            if (++calls == 2) throw std::runtime_error("cancelled");
        };
        pair->search.poll = &poll;
        EXPECT_THROW((void)local_alignments(pair->search, tuning), std::runtime_error) << "seed " << seed;
        ++cancelled;
    }
    EXPECT_GT(cancelled, 5);
}

TEST(LocalAlignments, EqualTheReferenceWithAnyTilesOnEveryTarget) {
    for (unsigned seed = 0; seed < rounds(150); ++seed) {
        std::mt19937 random(seed);
        const auto pair = random_pair(random, 280);
        const std::string expected = text_of(reference_alignments(pair->search, kSmallCap));
        ASSERT_EQ(
            text_of(local_alignments(pair->search, Tuning{.small_cells = 0, .most_alignments = kSmallCap})),
            expected)
            << "seed " << seed;
        on_every_target([&] {
            ASSERT_EQ(text_of(local_alignments(pair->search, random_tuning(random, kSmallCap))), expected)
                << "seed " << seed;
        });
    }
}

TEST(LocalAlignments, EqualTheReferenceWithoutTilesOnEveryTarget) {
    unsigned taken = 0;
    for (unsigned seed = 0; seed < rounds(500); ++seed) {
        std::mt19937 random(seed);
        const auto pair = random_pair(random, seed % 4 == 0 ? 300 : 100);
        const Tuning tuning{.most_alignments = kSmallCap};
        if (!SmallGrid::create(pair->search, tuning.small_cells)) continue;
        ++taken;
        const std::string expected = text_of(reference_alignments(pair->search, kSmallCap));
        on_every_target(
            [&] { ASSERT_EQ(text_of(local_alignments(pair->search, tuning)), expected) << "seed " << seed; });
    }
    EXPECT_GT(taken, rounds(150));
}

TEST(LocalAlignments, LeaveOutNoRivalOfTheFirst) {
    ThreadPool pool(1);
    for (unsigned seed = 0; seed < rounds(900); ++seed) {
        std::mt19937 random(seed);
        const auto pair = random_pair(random, seed % 3 == 0 ? 220 : 100);
        pair->search.max_alignments = 0;
        const Tuning capped{.most_alignments = 2 * kSmallCap};
        const PairAlignments all = local_alignments(pair->search, capped);
        const int per_cent = random() % 2 ? 100 : between(random, 20, 110);
        pair->search.least_rival = [&](const Alignment& first) { return first.score * per_cent / 100; };
        const auto rivals_of = [&](PairAlignments found) {
            if (found.alignments.empty()) return std::string();
            const int least = pair->search.least_rival(found.alignments[0]);
            const auto weak = std::remove_if(found.alignments.begin() + 1, found.alignments.end(),
                                             [&](const Alignment& one) { return one.score < least; });
            found.alignments.erase(weak, found.alignments.end());
            return text_of({found.alignments});
        };
        ASSERT_EQ(rivals_of(local_alignments(pair->search,
                                             seed % 3 != 1 ? capped : random_tuning(random, 2 * kSmallCap))),
                  rivals_of(all))
            << "seed " << seed;
        const auto without_asking = [&](std::span<const PairSearch> one) {
            PairSearch search = one.front();
            search.least_rival = nullptr;
            return std::vector{local_alignments(search, capped)};
        };
        ASSERT_EQ(rivals_of(align_with_guessed_rivals({&pair->search, 1}, pool, without_asking).at(0)),
                  rivals_of(all))
            << "seed " << seed;
    }
}

TEST(LocalAlignments, AreAllReturnedIfOneIsUseful) {
    const Tuning capped{.most_alignments = kSmallCap};
    unsigned spared = 0;
    for (unsigned seed = 0; seed < rounds(300); ++seed) {
        std::mt19937 random(seed);
        const auto pair = random_pair(random, 100);
        const PairAlignments all = local_alignments(pair->search, capped);
        if (all.alignments.empty()) continue;
        pair->search.useful_score = all.alignments.front().score;
        ASSERT_EQ(text_of(local_alignments(pair->search, capped)), text_of(all)) << "seed " << seed;
        ++pair->search.useful_score;
        spared += local_alignments(pair->search, capped).alignments.empty() ? 1 : 0;
    }
    EXPECT_GT(spared, rounds(100));
}

TEST(LocalAlignments, EqualTheReferenceWithAnyRegionsAndThreads) {
    ThreadPool pool(3);
    for (unsigned seed = 0; seed < rounds(80); ++seed) {
        std::mt19937 random(seed);
        const auto pair = random_pair(random, 560);
        const std::string expected = text_of(reference_alignments(pair->search, kSmallCap));
        if (seed % 2)
            pair->search.region_score =
                between(random, pair->search.min_score / 2 + 1, pair->search.min_score);
        const std::vector<Region> regions = random_cover(random, *pair, kSmallCap + 1);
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
        Pair pair(random_letters(random, Alphabet::dna, between(random, 60, 80)),
                  random_letters(random, Alphabet::dna, between(random, 1, 20)),
                  match_mismatch(between(random, 1, 3), -1, {between(random, 0, 1), 1}));
        if (seed % 2) pair.scoring.matrix.alphabet = Alphabet::protein;
        ASSERT_EQ(text_of(local_alignments(pair.search, random_tuning(random))),
                  text_of(reference_alignments(pair.search)))
            << "seed " << seed;
    }
}

// Claims of DNA widen only where dozens of long alignments lie within each other.
TEST(LocalAlignments, EqualTheReferenceInALongTandemRepeat) {
    std::mt19937 random(4);
    const Codes array = repeated(random_letters(random, Alphabet::dna, 26), 1500);
    const Pair pair(array, mutate(random, Alphabet::dna, array, 1), match_mismatch(2, -3, {5, 2}), 900);
    const PairAlignments expected = reference_alignments(pair.search);
    const auto is_widened = [&](const Alignment& one) {
        const std::span<const Alignment> earlier(expected.alignments.data(), &one);
        return claim_reach(Alphabet::dna, one.box(), nesting_of(one.box(), earlier)) > kDistinctDiagonals;
    };
    ASSERT_TRUE(std::ranges::any_of(expected.alignments, is_widened));
    EXPECT_EQ(text_of(local_alignments(pair.search, Tuning{.tile_rows = 192, .tile_columns = 200})),
              text_of(expected));
}

TEST(CpuAligner, GivesEachPairItsOwnAlignments) {
    std::mt19937 random(5);
    std::vector<std::unique_ptr<Pair>> pairs(30);
    std::vector<PairSearch> searches;
    searches.reserve(pairs.size());
    for (auto& pair : pairs) searches.push_back((pair = random_pair(random, 100))->search);
    ThreadPool pool(3);
    const std::vector<PairAlignments> found = CpuAligner().align(searches, resources_of(pool));
    ASSERT_EQ(found.size(), searches.size());
    for (std::size_t i = 0; i < found.size(); ++i)
        EXPECT_EQ(text_of(found[i]), text_of(reference_alignments(searches[i])));
}

// A long relative lifts whole tiles far above 0, so that their lanes count from a higher base.
TEST(LocalAlignments, EqualTheReferenceInTheShadowOfAHighScore) {
    for (unsigned seed = 0; seed < rounds(4); ++seed) {
        std::mt19937 random(seed);
        const int unit = seed % 2 ? 1 : 30;
        const Codes query = random_letters(random, Alphabet::dna, 900);
        Pair pair(query, mutate(random, Alphabet::dna, query, 6),
                  match_mismatch(4 * unit, -6 * unit, {between(random, 0, 9) * unit, 3 * unit}), 80 * unit);
        pair.search.max_alignments = 1;
        const std::string expected = text_of(reference_alignments(pair.search));
        on_every_target([&] {
            ASSERT_EQ(text_of(local_alignments(pair.search, random_tuning(random))), expected)
                << "seed " << seed;
        });
    }
}

TEST(LocalAlignments, FollowALowScoreFarFromItsRegion) {
    std::mt19937 random(3);
    const Codes head = dna("ACGTTGCATG"), tail = dna("GGATCCTAGCAT");
    Codes plain = head, stretched = head;
    for (int i = 0; i < 300; ++i) {  // Each match just pays for the gap before it.
        plain.push_back(random() % kPlainBases);
        stretched.insert(stretched.end(), {kAnyBase, plain.back()});
    }
    const std::vector<Region> regions{{{9, 10}, {9, 10}}};
    for (const bool is_steep : {false, true}) {
        Pair pair((is_steep ? stretched : plain) + tail, (is_steep ? plain : stretched) + tail,
                  match_mismatch(2, -9, {0, 2}), 20);
        pair.search.max_alignments = 1;
        pair.search.regions = regions;
        const PairAlignments expected = reference_alignments(pair.search);
        ASSERT_EQ(expected.alignments.at(0).query, (Interval{0, pair.search.query.length()}));
        for (const std::uint32_t columns : {20, 50, 110, 200})
            EXPECT_EQ(local_alignments(pair.search,
                                       Tuning{.tile_rows = 256, .tile_columns = columns, .kept_cells = 0})
                          .alignments,
                      expected.alignments);
    }
}

// Random bases, none of them stored, with copies of a gene among them.
class Chromosome final : public LetterSource {
public:
    Chromosome(Letters gene, std::vector<std::uint32_t> places) : gene_(gene), places_(std::move(places)) {}

    [[nodiscard]] std::uint32_t length() const override { return kMaxSequenceLength; }
    [[nodiscard]] std::uint64_t letters_read() const { return letters_read_; }

    void read(Interval positions, Letter* out) const override {
        letters_read_ += positions.size();
        for (std::uint64_t i = positions.begin; i < positions.end; ++i, ++out) {
            const std::uint64_t mixed = i * 0x9e3779b97f4a7c15;
            *out = (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9 >> 62;
            for (const std::uint32_t place : places_)
                if (i - place < gene_.size()) *out = gene_[i - place];
        }
    }

private:
    Letters gene_;
    std::vector<std::uint32_t> places_;
    mutable std::atomic<std::uint64_t> letters_read_ = 0;
};

TEST(LongPairs, AreReadOnlyNearTheirRegions) {
    std::mt19937 random(1);
    const Codes gene = random_letters(random, Alphabet::dna, 1000);
    const std::vector<std::uint32_t> places{0, 70'001, (1U << 31) - 500, kMaxSequenceLength - 1000};
    const Chromosome chromosome(gene, places);
    std::vector<Region> regions{{{300, 556}, {5'000'000, 5'000'256}}};
    PairAlignments expected;
    for (const std::uint32_t place : places) {
        regions.push_back({{29, 30}, {place + 29, place + 30}});
        expected.alignments.push_back({2000, {0, 1000}, {place, place + 1000}, {{Edit::pair, 1000}}});
    }
    const Scoring scoring = match_mismatch(2, -3, {5, 2});
    PairSearch search{{gene, scoring.matrix}, &chromosome, scoring.gaps, 60};
    search.regions = regions;
    EXPECT_EQ(text_of(local_alignments(search)), text_of(expected));
    EXPECT_LT(chromosome.letters_read(), 100'000U);
}

// Too large for the reference, so the plainest setting stands in: one tile.
TEST(LongPairs, GiveTheSameWithAnyMemoryRegionsAndThreads) {
    std::mt19937 random(2);
    const auto noise = [&](std::size_t length) { return random_letters(random, Alphabet::dna, length); };
    const Codes block = noise(1200), repeat = noise(150);
    const auto genome = [&] {
        Codes letters;
        for (int i = 0; i < 3; ++i)
            letters = letters + noise(between(random, 300, 900)) +
                      mutate(random, Alphabet::dna, i == 1 ? block : repeat, 8);
        return letters + noise(400) + repeat;
    };
    const Codes query = genome(), subject = genome();
    Pair pair(query, subject, match_mismatch(2, -3, {5, 2}), 50);
    const PairAlignments expected =
        local_alignments(pair.search, Tuning{.tile_rows = 8192, .tile_columns = 8192});
    ASSERT_GE(expected.alignments.size(), 8U);
    // One region is large, so that some of its tiles lie deep inside it.
    const Region crossing = first_reaching(pair, expected.alignments[0], 50);
    std::vector<Region> regions{{{crossing.query.begin, crossing.query.begin + 900},
                                 {crossing.subject.begin, crossing.subject.begin + 900}}};
    for (const Alignment& alignment : expected.alignments)
        regions.push_back(first_reaching(pair, alignment, 50));
    ThreadPool pool(3);
    for (const std::uint64_t bytes : {0, 30'000, 300'000, 30'000'000})
        for (const bool has_regions : {false, true}) {
            pair.search.regions = std::span(regions).first(has_regions ? regions.size() : 0);
            pair.search.pool = bytes > 30'000 ? &pool : nullptr;
            const Tuning tuning{
                .tile_rows = 128, .tile_columns = 100, .kept_cells = 0, .border_bytes = bytes};
            EXPECT_EQ(text_of(local_alignments(pair.search, tuning)), text_of(expected)) << bytes << " bytes";
        }
}

}  // namespace
}  // namespace strandline::testing
