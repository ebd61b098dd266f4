// The tie rule, the rule for further alignments, masks and the cap, on small cases with their answers written
// out.
#include <algorithm>

#include "align/exact_score.hpp"
#include "align/pairs.hpp"

namespace strandline::testing {
namespace {

const Scoring& blastn() {
    static const Scoring scoring = match_mismatch(2, -3, {5, 2});
    return scoring;
}

void expect_alignments(const Pair& pair, const std::string& expected, std::size_t most = kMaxPairAlignments) {
    EXPECT_EQ(text_of(reference_alignments(pair.search, most)), expected);
    EXPECT_EQ(text_of(local_alignments(pair.search, Tuning{.most_alignments = most})), expected);
}

Codes bases(std::mt19937& random, std::size_t length) {
    Codes letters(length);
    for (Letter& letter : letters) letter = random() % kPlainBases;
    return letters;
}

// Letters that match nothing on the other side.
Codes query_spacer(std::size_t length) { return repeated(dna("R"), length); }
Codes subject_spacer(std::size_t length) { return repeated(dna("Y"), length); }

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

TEST(TieRule, KeepsACleanIndelWholeUnderLinearGapCosts) {
    for (unsigned seed = 0; seed < 100; ++seed) {
        std::mt19937 random(seed);
        const Codes left = bases(random, 120), right = bases(random, 120),
                    inserted = bases(random, between(random, 2, 40));
        const Codes plain = left + right, longer = left + inserted + right;
        const Pair pair(seed % 2 ? plain : longer, seed % 2 ? longer : plain, match_mismatch(2, -4, {0, 5}),
                        100);
        const PairAlignments found =
            local_alignments(pair.search, Tuning{.tile_rows = 64, .tile_columns = 9});
        ASSERT_EQ(text_of(found), text_of(reference_alignments(pair.search))) << "seed " << seed;
        EXPECT_EQ(found.alignments.at(0).path.size(), 3U) << "seed " << seed;
    }
}

TEST(FurtherAlignments, OfDnaAreThoseOnADistinctDiagonal) {
    std::mt19937 random(1);
    const Codes end = bases(random, 30);
    const Codes near = end + Codes(19, kAnyBase) + end, far = end + Codes(20, kAnyBase) + end;
    expect_alignments({near, near, blastn(), 50}, "158 q0-79 s0-79 79M\n");
    expect_alignments({far, far, blastn(), 50},
                      "160 q0-80 s0-80 80M\n60 q50-80 s0-30 30M\n60 q0-30 s50-80 30M\n");
}

TEST(FurtherAlignments, OfProteinsAreHiddenWithinAnEarlierOne) {
    std::mt19937 random(2);
    Scoring scoring = blastn();
    scoring.matrix.alphabet = Alphabet::protein;
    const Codes end = bases(random, 30), both = end + Codes(40, kAnyBase) + end;
    expect_alignments({both + query_spacer(200), both + subject_spacer(200), scoring, 50},
                      "200 q0-100 s0-100 100M\n");
    expect_alignments({both, both + subject_spacer(200) + end, scoring, 50},
                      "200 q0-100 s0-100 100M\n60 q0-30 s300-330 30M\n60 q70-100 s300-330 30M\n");
}

// Every shift by the period would be an alignment, and cost a pass.
TEST(FurtherAlignments, OfATandemRepeatAreFewWhateverItsLength) {
    for (const Alphabet alphabet : {Alphabet::protein, Alphabet::dna}) {
        Scoring scoring = blastn();
        scoring.matrix.alphabet = alphabet;
        const Pair pair(repeated(dna("CAG"), 6000), repeated(dna("CAG"), 7000), scoring, 60);
        const PairAlignments found = local_alignments(pair.search);
        EXPECT_FALSE(found.capped);
        EXPECT_GT(found.alignments.size(), 1U);
        EXPECT_LE(found.alignments.size(), alphabet == Alphabet::dna ? 100U : 10U);
    }
}

TEST(Masks, HideNoMatchBehindARepeatAndShortenNone) {
    std::mt19937 random(3);
    const Codes gene = dna("C") + bases(random, 29), tail = Codes(60, 0);
    Codes subject = gene + Codes(10, 0);
    for (int i = 0; i < 20; ++i) subject = subject + subject_spacer(40) + tail;
    Pair pair(gene + tail, subject, blastn(), 50);
    pair.search.query_mask = pair.query_mask = {{30, 90}};
    expect_alignments(pair, "80 q0-40 s0-40 40M\n", 1);
    pair.search.query_mask = {};
    pair.search.subject_mask = mask_reader({{30, static_cast<std::uint32_t>(subject.size())}});
    expect_alignments(pair, "80 q0-40 s0-40 40M\n", 1);
}

TEST(FurtherAlignments, AreNoneForAnEmptySequence) {
    expect_alignments({{}, dna("ACGT"), blastn()}, "");
    expect_alignments({dna("ACGT"), {}, blastn()}, "");
}

TEST(Cap, IsReportedOnlyIfAnAlignmentIsLeft) {
    const Pair pair(dna("ACGT"), dna("ACGTYACGT"), blastn(), 8);
    expect_alignments(pair, "8 q0-4 s0-4 4M\ncapped", 1);
    expect_alignments(pair, "8 q0-4 s0-4 4M\n8 q0-4 s5-9 4M\n", 2);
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
