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

}  // namespace
}  // namespace strandline::testing
