// The extender under the rules of the seeded search.
#include "align/extender.hpp"

#include "scan/seeds/extension_rules.hpp"
#include "seed_harness.hpp"

namespace strandline::seeds {
namespace {

TEST(Extender, CrossesManyParts) {
    std::mt19937 random(1);
    const Scoring scoring = make_scoring(Alphabet::dna);
    const Bases query = plain_bases(random, 50'003);
    Bases subject;
    for (std::size_t i = 0; i < query.size(); ++i)
        if (i % 1000 != 500) subject.push_back(i % 10 == 5 ? (query[i] + 1) % kPlainBases : query[i]);
    const ExtensionRules rules(scoring, 1000);
    const Alignment alignment =
        Extender(scoring.matrix, scoring.gaps, Extender::Paths::traced, rules.uniform_match())
            .extend_from(query, LettersInMemory(subject), {}, rules.final_drop());
    expect_consistent(alignment, query, subject, scoring);
    EXPECT_EQ(alignment.query.size(), query.size());
    EXPECT_GE(alignment.score, 2 * 44'953 - 3 * 5'000 - 7 * 50);
}

TEST(Extender, WatchingForTakenPairsChangesNothingUntilOneIsMet) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const Scoring scoring = seed % 2 == 0 ? megablast() : make_scoring(Alphabet::dna);
        const Bases query = plain_bases(random, 5000),
                    subject = substituted(random, query, between(random, 3, 15));
        const ExtensionRules rules(scoring, 1000);
        Extender extender(scoring.matrix, scoring.gaps, Extender::Paths::traced, rules.uniform_match());
        const auto extend = [&](const Extender::IsTaken& is_taken) {
            return extender.extend_from(query, LettersInMemory(subject), {2500, 2500}, rules.final_drop(), 0,
                                        is_taken);
        };
        EXPECT_EQ(extend([](Anchor) { return false; }), extend(nullptr));
        EXPECT_LT(extend([](Anchor) { return true; }).query.size(), 2000);
    }
}

TEST_F(Seeds, ACleanIndelIsOneGapUnderLinearCosts) {
    scoring = megablast();
    for (unsigned trial = 0; trial < 2000; ++trial) {
        SCOPED_TRACE(trial);
        const std::uint32_t length = 1 + trial % 20;
        word_size = trial % 3 == 0 ? 11 : 28;
        const Bases left = plain_bases(random, between(random, 70, 150)),
                    right = plain_bases(random, between(random, 70, 150));
        Bases query = joined({left, plain_bases(random, length), right}), subject = joined({left, right});
        if (trial / 20 % 2 != 0) std::swap(query, subject);
        const ExtensionRules rules(scoring, 1000);
        const auto last = [](const Bases& bases) { return static_cast<std::uint32_t>(bases.size() - 1); };
        for (const Anchor anchor : {Anchor{0, 0}, Anchor{last(query), last(subject)}}) {
            const Alignment found =
                Extender(scoring.matrix, scoring.gaps, Extender::Paths::traced, rules.uniform_match())
                    .extend_from(query, LettersInMemory(subject), anchor, rules.final_drop());
            ASSERT_EQ(found.path.size(), 3);
            ASSERT_EQ(found.path[1].length, length);
        }
        if (trial >= 120) continue;
        use_subjects({subject});
        const auto found = search({query}, 100).at({0, 0});
        ASSERT_EQ(found.size(), 1);
        ASSERT_EQ(found[0].path.size(), 3);
    }
}

TEST(Extender, ACleanIndelThatCostsAboutTheDropIsOneGapOrAnEnd) {
    std::mt19937 random(2);
    for (const Scoring& scoring :
         {megablast(), make_scoring(Alphabet::dna),
          make_scoring(Alphabet::dna, {.match = 1, .mismatch = -2, .gap_open = 2, .gap_extend = 2})})
        for (const double bits : {30, 100, 150}) {
            const ExtensionRules rules(scoring, 1000, {.drops = {20, 30, bits}});
            const int affordable = (rules.final_drop() - scoring.gaps.open) / scoring.gaps.extend;
            for (unsigned trial = 0; trial < 200; ++trial) {
                SCOPED_TRACE(trial);
                const std::uint32_t length = between(random, affordable * 3 / 4, affordable * 3 / 2);
                const Bases left = plain_bases(random, 250), right = plain_bases(random, 250);
                Bases query = joined({left, plain_bases(random, length), right}),
                      subject = joined({left, right});
                if (trial % 2 != 0) std::swap(query, subject);
                const auto extend = [&](Extender::Paths paths) {
                    return Extender(scoring.matrix, scoring.gaps, paths, rules.uniform_match())
                        .extend_from(query, LettersInMemory(subject), {}, rules.final_drop());
                };
                const Alignment found = extend(Extender::Paths::traced);
                ASSERT_EQ(extend(Extender::Paths::omitted).score, found.score);
                if (found.query.end < query.size() && scoring.gaps.of(length + 3) > rules.final_drop())
                    continue;
                ASSERT_EQ(found.path.size(), 3);
                ASSERT_EQ(found.score, 500 * rules.uniform_match() - scoring.gaps.of(length));
            }
        }
}

}  // namespace
}  // namespace strandline::seeds
