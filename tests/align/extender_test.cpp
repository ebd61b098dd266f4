#include "align/extender.hpp"

#include "common/aligning.hpp"
#include "common/every_target.hpp"
#include "common/random_sequences.hpp"
#include "scoring/schemes.hpp"

namespace strandline::testing {
namespace {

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
    for (unsigned seed = 0; seed < 400; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const Alphabet alphabet = seed % 7 < 2 ? Alphabet::protein : Alphabet::dna;
        Scoring scoring = seed % 3 == 0 ? random_scoring(random, alphabet) : make_scoring(alphabet);
        if (seed % 3 == 1) scoring.gaps.open = 0;
        const int uniform_match = seed % 3 != 0 && alphabet == Alphabet::dna ? scoring.matrix.rows[0][0] : 0;
        const int some_drop = between(random, 5, 60);
        if (seed % 10 == 0) scoring.gaps = kNoGaps;
        std::vector<Letter> query = random_letters(random, alphabet, between(random, 1, 200));
        // Tandem repeats tempt an extension to settle on the wrong diagonal.
        for (std::size_t i = 40, period = between(random, 1, 9); seed % 4 == 0 && i < query.size() * 2 / 3;
             ++i)
            query[i] = query[i - period];
        query[0] = 0;
        std::vector<Letter> subject = mutate(random, alphabet, query, between(random, 0, 15));
        subject[0] = 0;
        const int optimum = scoring.matrix.rows[0][0] +
                            best_from_start(scoring, Letters(query).subspan(1), Letters(subject).subspan(1));
        const bool backward = seed % 2 != 0;
        if (backward) std::ranges::reverse(query);
        if (backward) std::ranges::reverse(subject);
        const Anchor anchor = backward ? Anchor{static_cast<std::uint32_t>(query.size() - 1),
                                                static_cast<std::uint32_t>(subject.size() - 1)}
                                       : Anchor{};
        std::optional<std::pair<Alignment, std::uint64_t>> first;
        on_every_target([&] {
            Extender traced(scoring.matrix, scoring.gaps, Extender::Paths::traced, uniform_match),
                untraced(scoring.matrix, scoring.gaps, Extender::Paths::omitted, uniform_match);
            const auto extend = [&](Extender& extender, int drop) {
                return extender.extend_from(query, LettersInMemory(subject), anchor, drop);
            };
            const Alignment full = extend(traced, 1 << 24), cut = extend(traced, some_drop);
            EXPECT_EQ(full.score, optimum);
            expect_consistent(full, query, subject, scoring);
            expect_consistent(cut, query, subject, scoring);
            EXPECT_EQ(extend(untraced, some_drop).score, cut.score);
            if (!first) first = {cut, traced.cells()};
            EXPECT_TRUE(*first == std::pair(cut, traced.cells()));
        });
    }
}

// The smallest factor stays within 16 bits, the middle ones outgrow them, and the largest starts in 32.
TEST(Extender, FindsTheSamePathOnAnyScaleOfScores) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const Alphabet alphabet = seed % 2 == 0 ? Alphabet::protein : Alphabet::dna;
        Scoring scoring = make_scoring(alphabet);
        if (seed % 3 == 0) scoring.gaps.open = 0;
        const int drop = between(random, 20, 80);
        const std::vector<Letter> query = random_letters(random, alphabet, between(random, 500, 1500));
        const std::vector<Letter> subject = mutate(random, alphabet, query, between(random, 0, 15));
        const auto extend = [&](int factor) {
            const Scoring scaled = multiplied(scoring, factor);
            return Extender(scaled.matrix, scaled.gaps, Extender::Paths::traced)
                .extend_from(query, LettersInMemory(subject), {}, drop * factor);
        };
        on_every_target([&] {
            for (const int factor : {16, 32, 128}) {
                Alignment expected = extend(1);
                expected.score *= factor;
                EXPECT_TRUE(extend(factor) == expected) << "times " << factor;
            }
        });
    }
}

TEST(Extender, FollowsALowScorePastTheColumnsThat16BitsCanNumber) {
    constexpr int kPairs = 12000;
    Scoring scoring;
    scoring.matrix.rows[0][0] = 3;
    scoring.matrix.rows[0][1] = -9;
    scoring.gaps = {0, 1};
    const std::vector<Letter> query(kPairs, 0);
    std::vector<Letter> subject(3 * kPairs - 2, 1);
    for (std::size_t i = 0; i < subject.size(); i += 3) subject[i] = 0;
    on_every_target([&] {
        const Alignment alignment = Extender(scoring.matrix, scoring.gaps, Extender::Paths::omitted)
                                        .extend_from(query, LettersInMemory(subject), {}, 10);
        EXPECT_EQ(alignment.score, 3 * kPairs - 2 * (kPairs - 1));
        EXPECT_EQ(alignment.subject.end, subject.size());
    });
}

TEST(Extender, PaysInFullForADipTooDeepFor16Bits) {
    constexpr int kMismatches = 100, kMatches = 150, kScore = 100;
    Scoring scoring;
    for (ScoreRow& row : scoring.matrix.rows) row.fill(-kScore);
    scoring.matrix.rows[0][0] = kScore;
    scoring.gaps = {5 * kScore, kScore};
    std::vector<Letter> query(1 + kMismatches + kMatches, 0), subject = query;
    std::fill_n(query.begin() + 1, kMismatches, 1);
    std::fill_n(subject.begin() + 1, kMismatches, 2);
    on_every_target([&] {
        Extender extender(scoring.matrix, scoring.gaps, Extender::Paths::omitted);
        EXPECT_EQ(extender.extend_from(query, LettersInMemory(subject), {}, (kMismatches + 1) * kScore).score,
                  (1 - kMismatches + kMatches) * kScore);
    });
}

}  // namespace
}  // namespace strandline::testing
