// These numbers decide where the alignments of --fast end, so a change in them changes the output.
#include "scan/seeds/extension_rules.hpp"

#include <gtest/gtest.h>

#include <array>

#include "scoring/schemes.hpp"

namespace strandline::seeds {
namespace {

// The three drops, then the trigger and the promising and hopeful scores of a gene against a genome.
using RuleScores = std::array<int, 6>;

RuleScores rule_scores_of(const Scoring& scoring) {
    constexpr std::uint32_t kGene = 1500;
    const ExtensionRules rules(scoring, 3'000'000);
    return {rules.ungapped_drop(), rules.trial_drop(),     rules.final_drop(),
            rules.trigger(kGene),  rules.promising(kGene), rules.hopeful(kGene, 100'000)};
}

RuleScores rule_scores(const ScoringChoice& choice) {
    return rule_scores_of(make_scoring(Alphabet::dna, choice));
}

TEST(ExtensionRules, FollowTheScheme) {
    EXPECT_EQ(rule_scores({.match = 2, .mismatch = -3}), (RuleScores{22, 33, 110, 28, 30, 43}));
    EXPECT_EQ(rule_scores({.match = 5, .mismatch = -4}), (RuleScores{73, 127, 425, 93, 99, 142}));
    EXPECT_EQ(rule_scores({.match = 1, .mismatch = -3, .ungapped = true}),
              (RuleScores{11, 11, 11, 12, 13, 19}));
    // Megablast's scores are doubled inside.
    EXPECT_EQ(rule_scores({.match = 1, .mismatch = -2, .gap_open = 0, .gap_extend = 0}),
              (RuleScores{22, 32, 108, 26, 28, 40}));
}

TEST(ExtensionRules, TakeBitsToScoresAsBlastDoes) {
    const ExtensionRules rules(make_scoring(Alphabet::dna), 1000, {.drops = {10, 50, 150}});
    EXPECT_EQ((std::array{rules.ungapped_drop(), rules.trial_drop(), rules.final_drop()}),
              (std::array{11, 55, 166}));
}

TEST(ExtensionRules, AreFiniteIfChanceAlignmentsGrowForEver) {
    EXPECT_EQ(rule_scores({.match = 3, .mismatch = -1}), (RuleScores{416, 624, 2080, 534, 570, 819}));
    EXPECT_EQ(rule_scores({.match = 1, .mismatch = 0}), (RuleScores{139, 208, 694, 178, 190, 273}));
}

TEST(ExtensionRules, AreFiniteIfNoScoreIsPositive) {
    EXPECT_EQ(rule_scores_of(Scoring{{Alphabet::dna}, {5, 2}}), (RuleScores{14, 21, 70, 17, 19, 27}));
}

}  // namespace
}  // namespace strandline::seeds
