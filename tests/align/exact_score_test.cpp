#include "align/exact_score.hpp"

#include "align/pairs.hpp"

namespace strandline::testing {
namespace {

int exact_score(const Pair& pair) {
    return ExactScorer(pair.search.query, pair.search.gaps).score(pair.subject);
}

TEST(ExactScore, EqualsTheReferenceOnRandomPairs) {
    for (unsigned seed = 0; seed < 260; ++seed) {
        std::mt19937 random(seed);
        const Alphabet alphabet = seed % 3 ? Alphabet::protein : Alphabet::dna;
        const Scoring scoring = harsh_scoring(random, alphabet);
        const Codes query = random_letters(random, alphabet, seed);
        const Profile profile{query, scoring.matrix};
        const std::vector<Codes> subjects{random_letters(random, alphabet, between(random, 0, 100)),
                                          mutate(random, alphabet, query, between(random, 0, 50)),
                                          random_letters(random, alphabet, seed % 3)};
        std::vector<int> expected;
        expected.reserve(subjects.size());
        for (const Codes& subject : subjects)
            expected.push_back(reference_score(profile, subject, scoring.gaps));
        on_every_target([&] {
            ExactScorer scorer(profile, scoring.gaps);
            for (std::size_t i = 0; i < subjects.size(); ++i)
                ASSERT_EQ(scorer.score(subjects[i]), expected[i]) << "seed " << seed;
        });
    }
}

TEST(ExactScore, PassesTheLimitOfEveryLaneWidth) {
    for (const GapCosts gaps : {GapCosts{0, 1}, GapCosts{11, 1}, GapCosts{100, 30}, kNoGaps})
        for (const int match : {1, 126, 127, 255, 256, 32'766, 32'767, 65'535, 65'536})
            for (int length = 1; length<270; length += match> 256 ? 100 : 1) {
                const Pair pair(Codes(length, 0), Codes(length, 0), match_mismatch(match, -1, gaps));
                ASSERT_EQ(exact_score(pair), match * length);
            }
}

TEST(ExactScore, CarriesAGapAcrossAllLanes) {
    for (const int unit : {1, 100, 60'000})
        for (const int gap : {1, 63, 64, 65, 150}) {
            const Codes left(40, 0), right(40, 1);
            const Pair pair(left + Codes(gap, 2) + right, left + right,
                            match_mismatch(4 * unit, -5 * unit, {2 * unit, unit}));
            on_every_target([&] { EXPECT_EQ(exact_score(pair), (318 - gap) * unit); });
        }
}

}  // namespace
}  // namespace strandline::testing
