#include "search/seeds/extender.hpp"

#include "common/every_target.hpp"
#include "seed_harness.hpp"

namespace strandline::seeds {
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

TEST(Extender, WatchingForTakenPairsChangesNothingUntilOneIsMet) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const Scoring scoring = seed % 2 == 0 ? megablast() : make_scoring(Alphabet::dna);
        const Bases query = plain_bases(random, 5000),
                    subject = substituted(random, query, between(random, 3, 15));
        const ExtensionRules rules(scoring.matrix, scoring.gaps, 1000);
        Extender extender(scoring.matrix, scoring.gaps, rules, Extender::Paths::traced);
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
        const ExtensionRules rules(scoring.matrix, scoring.gaps, 1000);
        const auto last = [](const Bases& bases) { return static_cast<std::uint32_t>(bases.size() - 1); };
        for (const Anchor anchor : {Anchor{0, 0}, Anchor{last(query), last(subject)}}) {
            const Alignment found =
                Extender(scoring.matrix, scoring.gaps, rules, Extender::Paths::traced)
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

}  // namespace
}  // namespace strandline::seeds
