// The tie rule, the rule for further alignments and the cap, on small cases with their answers written out.
#include <algorithm>

#include "align/exact_score.hpp"
#include "align/pairs.hpp"

namespace strandline::testing {
namespace {

const Scoring& blastn() {
    static const Scoring scoring = match_mismatch(2, -3, {5, 2});
    return scoring;
}

void expect_alignments(const Pair& pair, const std::string& expected, const PairCap& cap = {}) {
    EXPECT_EQ(text_of(reference_alignments(pair.search, cap)), expected);
    EXPECT_EQ(text_of(local_alignments(pair.search, {.cap = cap})), expected);
}

TEST(TieRule, PutsAGapAtTheStartOfARepeat) {
    const Codes longer = dna("CGTCGTGCAAAAGCTTCGCC"), shorter = dna("CGTCGTGCAAAGCTTCGCC");
    expect_alignments({longer, shorter, blastn(), 25}, "31 q0-20 s0-19 8M1I11M\n");
    expect_alignments({shorter, longer, blastn(), 25}, "31 q0-19 s0-20 8M1D11M\n");
}

TEST(TieRule, PutsSubjectLettersFirstBetweenAdjacentGaps) {
    expect_alignments({dna("CGTCGAGCTTC"), dna("CGTCGTGCTTC"), match_mismatch(3, -9, {1, 1}), 20},
                      "26 q0-11 s0-11 5M1D1I5M\n");
}

TEST(TieRule, LeavesOutEndsThatScoreNothing) {
    expect_alignments({dna("ACGGTTGCA"), dna("ATGGTTGAA"), match_mismatch(1, -1, kNoGaps), 4},
                      "5 q2-7 s2-7 5M\n");
}

TEST(TieRule, OrdersEqualScoresByTheirEndInTheSubjectAndThenInTheQuery) {
    expect_alignments({dna("ACGTRRACGT"), dna("ACGTYACGT"), blastn(), 8},
                      "8 q0-4 s0-4 4M\n8 q6-10 s0-4 4M\n8 q0-4 s5-9 4M\n8 q6-10 s5-9 4M\n");
}

TEST(FurtherAlignments, AreHiddenWithinAReturnedOneButNotWithinARejectedOne) {
    Pair pair(dna("RACGTACGT"), dna("YACGTACGT"), blastn(), 8);
    expect_alignments(pair, "16 q1-9 s1-9 8M\n");
    pair.search.accept = [](const Alignment& alignment) { return alignment.score < 16; };
    expect_alignments(pair, "8 q5-9 s1-5 4M\n8 q1-5 s5-9 4M\n");
    pair.search.max_alignments = 1;
    expect_alignments(pair, "8 q5-9 s1-5 4M\n");
}

TEST(FurtherAlignments, SurviveAFilterThatAlignsAnotherPair) {
    const Pair other(dna("TTGACCA"), dna("GGTTGACC"), blastn(), 8);
    Pair pair(dna("ACGT"), dna("ACGTYACGT"), blastn(), 8);
    pair.search.accept = [&](const Alignment&) {
        return local_alignments(other.search).alignments.size() == 1;
    };
    expect_alignments(pair, "8 q0-4 s0-4 4M\n8 q0-4 s5-9 4M\n");
}

TEST(FurtherAlignments, AreNoneForAnEmptySequence) {
    expect_alignments({{}, dna("ACGT"), blastn()}, "");
    expect_alignments({dna("ACGT"), {}, blastn()}, "");
}

TEST(Cap, IsReportedOnlyIfAnAlignmentIsLeft) {
    const Pair pair(dna("ACGT"), dna("ACGTYACGT"), blastn(), 8);
    expect_alignments(pair, "8 q0-4 s0-4 4M\ncapped", {.alignments = 1});
    expect_alignments(pair, "8 q0-4 s0-4 4M\n8 q0-4 s5-9 4M\n", {.alignments = 2, .budget = 1});
}

TEST(Cap, ChargesTheOverlapOfReturnedAlignmentsAndTheAreaOfOthers) {
    Pair pair(dna("ACAC"), dna("ACACACAC"), blastn(), 8);
    const std::string two = "8 q0-4 s0-4 4M\n8 q0-4 s2-6 4M\n";
    expect_alignments(pair, two + "capped", {.budget = 8, .least_charge = 1});
    expect_alignments(pair, two + "8 q0-4 s4-8 4M\n", {.budget = 9, .least_charge = 1});
    expect_alignments(pair, two + "capped", {.budget = 9, .least_charge = 9});
    pair.search.accept = [](const Alignment&) { return false; };
    expect_alignments(pair, "capped", {.budget = 32, .least_charge = 1});
    expect_alignments(pair, "", {.budget = 33, .least_charge = 1});
    expect_alignments(pair, "", {.budget = 32, .least_charge = 1, .most_charge = 15});
}

TEST(Selection, HidesExactlyTheAlignmentsThatLieWithinAnEarlierOne) {
    std::mt19937 random(1);
    for (const int subject_length : {300, 3000}) {
        const Pair pair(Codes(1000, 0), Codes(subject_length, 0), blastn());
        Selection selection(pair.search, {});
        std::vector<Alignment> expected;
        for (int i = 0; i < 1500; ++i) {
            const Region box = random_region(random, pair, 1 << between(random, 0, 8));
            const Alignment next{1, box.query, box.subject, {}};
            ASSERT_TRUE(selection.offer(next));
            if (std::ranges::none_of(expected, [&](const Alignment& earlier) {
                    return earlier.query.contains(next.query) && earlier.subject.contains(next.subject);
                }))
                expected.push_back(next);
        }
        EXPECT_LT(expected.size(), 1400U);
        EXPECT_EQ(selection.take().alignments, expected);
    }
}

TEST(ScoreLimit, IsReachedAndNotPassed) {
    constexpr int kMatch = 32 * kMaxLetterScore, kLength = kMaxScore / kMatch;
    const Codes letters = Codes(kLength, 0) + Codes{1};
    Pair pair(letters + Codes{2}, letters, match_mismatch(kMatch, -kMatch, kNoGaps), kMaxScore);
    const auto exact_score = [&] { return ExactScorer(pair.search.query, kNoGaps).score(pair.subject); };
    pair.scoring.matrix.rows[1][1] = kMaxScore % kMatch;
    EXPECT_EQ(exact_score(), kMaxScore);
    EXPECT_EQ(text_of(local_alignments(pair.search)), "2147483647 q0-6711 s0-6711 6711M\n");
    ++pair.scoring.matrix.rows[1][1];
    EXPECT_THROW(exact_score(), Error);
    EXPECT_THROW((void)local_alignments(pair.search), Error);
}

}  // namespace
}  // namespace strandline::testing
