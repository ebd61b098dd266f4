#include "search/composition/corrector.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "align/tally.hpp"
#include "common/aligning.hpp"
#include "common/random_sequences.hpp"
#include "scoring/schemes.hpp"
#include "scoring/statistics.hpp"
#include "search/composition/demote.hpp"
#include "search/composition/stretches.hpp"
#include "search/composition/xdrop.hpp"

namespace strandline {
namespace {

using testing::between;
using Residues = std::vector<Letter>;

constexpr auto kNone = CompositionMode::none, kDemote = CompositionMode::demote,
               kAdjust = CompositionMode::adjust_matrix;

Residues protein(std::string_view text) { return encode(text, Alphabet::protein); }

Residues drawn_from(std::mt19937& random, std::string_view letters, std::size_t length) {
    std::string text(length, ' ');
    for (char& c : text) c = letters[random() % letters.size()];
    return protein(text);
}

Residues ordinary(std::mt19937& random, std::size_t length) {
    return drawn_from(random, "AAAARRRNNDDDCQQEEEGGGGHIIILLLLLKKKMFFPPPSSSSTTTWYYVVV", length);
}

Residues noncoding(std::mt19937& random, std::size_t length) {
    return drawn_from(random, "ARNDCQEGHILKMFPSTWYV*", length);
}

Residues with_changes(std::mt19937& random, Residues letters, int per_cent) {
    for (Letter& letter : letters)
        if (between(random, 0, 99) < per_cent) letter = random() % kStandardResidues;
    return letters;
}

Residues joined(std::initializer_list<Residues> parts) {
    Residues all;
    for (const Residues& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
}

struct Search {
    Scoring scoring = make_scoring(Alphabet::protein);
    int min_score = 60;
    std::optional<int> least_score = std::nullopt;
    std::vector<Region> regions = {};
    std::vector<Interval> query_mask = {};
};

std::vector<CorrectedAlignment> correct(CompositionMode mode, Letters query, Letters subject,
                                        const Search& search = {}) {
    const LettersInMemory source(subject);
    const std::optional<Statistics> statistics = find_statistics(search.scoring);
    PairSearch pair{{query, search.scoring.matrix, statistics ? &*statistics : nullptr},
                    &source,
                    search.scoring.gaps,
                    search.min_score};
    pair.regions = search.regions;
    pair.query_mask = search.query_mask;
    ThreadPool pool(1);
    return CompositionCorrector(mode, search.scoring)
        .align({{pair}, {search.least_score.value_or(search.min_score + 1)}}, CpuAligner(),
               testing::resources_of(pool))
        .front()
        .alignments;
}

double best_score(const std::vector<CorrectedAlignment>& found) {
    double best = 0;
    for (const CorrectedAlignment& one : found) best = std::max(best, one.effective_score);
    return best;
}

TEST(Demotion, KeepsEveryAlignmentAndNeverRaisesAScore) {
    for (unsigned seed = 0; seed < 100; ++seed) {
        std::mt19937 random(seed);
        const Residues query = seed % 2 ? testing::random_letters(random, Alphabet::protein, 150)
                                        : drawn_from(random, "EKQLAX*", 150);
        const Residues subject = testing::mutate(random, Alphabet::protein, query, between(random, 5, 70));
        const Search search{make_scoring(Alphabet::protein, {seed % 3 ? "BLOSUM45" : "PAM30"}), 30};
        const auto exact = correct(kNone, query, subject, search),
                   demoted = correct(kDemote, query, subject, search);
        ASSERT_EQ(demoted.size(), exact.size()) << "seed " << seed;
        for (std::size_t i = 0; i < exact.size(); ++i) {
            ASSERT_EQ(exact[i].effective_score, exact[i].alignment.score) << "seed " << seed;
            ASSERT_EQ(demoted[i].alignment, exact[i].alignment) << "seed " << seed;
            ASSERT_LE(demoted[i].effective_score, exact[i].effective_score) << "seed " << seed;
        }
    }
}

// As docs/statistics.md defines it, with no short cut.
double plain_demotion(const Alignment& alignment, const PairSearch& pair) {
    const Tally aligned = tally(alignment, pair);
    if (is_copy(aligned.identities, pair)) return alignment.score;
    const ResidueCounts query(pair.query.part(alignment.query).letters());
    const ResidueCounts subject(read_letters(*pair.subject, alignment.subject));
    const auto lambda = [&](const Frequencies& a, const Frequencies& b) {
        return ungapped_lambda(score_distribution(*pair.query.matrix(), a, b));
    };
    const double ratio = std::min(
        1.0, lambda(query.frequencies(20), subject.frequencies(20)) / lambda(kBackground, kBackground));
    const Frequencies of_query = query.frequencies(), of_subject = subject.frequencies();
    const double chance = std::inner_product(of_query.begin(), of_query.end(), of_subject.begin(), 0.0);
    const double share = static_cast<double>(aligned.identities) / aligned.pairs;
    const double of_others = share < 1 ? (1 - share) * std::log((1 - share) / (1 - chance)) : 0;
    const double evidence =
        share > chance ? aligned.pairs * (share * std::log(share / chance) + of_others) : 0;
    return std::clamp<double>(0.75 * evidence / pair.query.statistics()->lambda - aligned.gap_costs,
                              alignment.score * (ratio * std::min(1.0, ratio / 0.8)), alignment.score);
}

TEST(Demotion, EqualsItsDefinitionToTheLastBit) {
    const Scoring scoring = make_scoring(Alphabet::protein);
    const Statistics statistics = find_statistics(scoring).value();
    const Demoter demoter(scoring.matrix);
    for (unsigned seed = 0; seed < 3000; ++seed) {
        std::mt19937 random(seed);
        const Residues query = joined({ordinary(random, between(random, 10, 80)),
                                       drawn_from(random, "QPSG", seed % 2 ? between(random, 0, 30) : 0)});
        const Residues subject = with_changes(random, query, between(random, 0, 80));
        const LettersInMemory source(subject);
        const PairSearch pair{{query, scoring.matrix, &statistics}, &source, scoring.gaps, 1, 1};
        for (const Alignment& alignment : local_alignments(pair).alignments)
            ASSERT_EQ(demoter.effective_score(alignment, pair), plain_demotion(alignment, pair))
                << "seed " << seed;
    }
}

TEST(Composition, UnrelatedProteinsOfOneBiasLoseTheirSignificance) {
    std::mt19937 random(1);
    const Residues query = drawn_from(random, "EEKKQQRALS", 300),
                   subject = drawn_from(random, "EEKKQQRALS", 300);
    const Search strict{.min_score = 200};
    EXPECT_GT(best_score(correct(kNone, query, subject, strict)), 200);
    EXPECT_LT(best_score(correct(kDemote, query, subject, strict)), 60);
    EXPECT_LT(best_score(correct(kAdjust, query, subject)), 70);
}

TEST(Demotion, SparesCopiesOfPeptidesAndRepeats) {
    std::mt19937 random(2);
    for (const Residues& query :
         {protein("WHCYMFKDE"), protein(std::string(40, 'Q')), drawn_from(random, "PAST", 150)}) {
        const Residues subject = joined({ordinary(random, 50), query, ordinary(random, 50)});
        EXPECT_EQ(best_score(correct(kDemote, query, subject)), best_score(correct(kNone, query, subject)));
        EXPECT_GE(best_score(correct(kDemote, subject, query)), 60);
    }
}

TEST(Demotion, KeepsRelativesOfBiasedProteins) {
    std::mt19937 random(3);
    const Residues biased = drawn_from(random, "GGGPPAKE", 400);
    EXPECT_GT(best_score(correct(kDemote, biased, with_changes(random, biased, 30))), 500);
    const Residues domain = ordinary(random, 200), run = protein(std::string(100, 'Q'));
    EXPECT_GT(
        best_score(correct(kDemote, joined({domain, run}), joined({with_changes(random, domain, 55), run}))),
        200);
}

TEST(Composition, SchemesWithoutStatisticsAreLeftAlone) {
    std::mt19937 random(4);
    const Residues query = drawn_from(random, "EKQ", 100), subject = drawn_from(random, "EKQ", 100);
    const Search search{make_scoring(Alphabet::protein, {STRANDLINE_SOURCE_DIR "/data/matrices/PAM250"})};
    const double exact = best_score(correct(kNone, query, subject, search));
    EXPECT_GT(exact, 100);
    EXPECT_EQ(best_score(correct(kDemote, query, subject, search)), exact);
    EXPECT_EQ(best_score(correct(kAdjust, query, subject, search)), exact);
}

TEST(Realignment, ScoresAsBlastpDoes) {
    struct Case {
        std::string matrix, query, subject;
        int score;
        Correction correction;
    };
    const Case cases[] = {
        // Unmasked.
        {"BLOSUM62", "KPSYPYAIYMWRIQLLADQYSNSNKRATDDVTEVLFDYFVWEGNNAEKAFEESIEIPAVA",
         "KPTYGVDILAPRIPELASKQTNVNILLTDKVTEVIFVYFVWRGNNAVKAFEESKTIPDVF", 153, Correction::adjusted_matrix},
        // Another matrix.
        {"PAM30", "KPSYPYAIYMWRIQLLADQYSNSNKRATDDVTEVLFDYFVWEGNNAEKAFEESIEIPAVA",
         "KPSYPYAIYMWRTQLLDIQYSNSYKRATDDVTPVLFDYLVNDGNNAEQAFIESIEIPAVA", 242, Correction::adjusted_matrix},
        // Rare letters.
        {"BLOSUM45", "KPSYPYAIYMWRIQLLADQYUBXJZRATDDVTEVLFDYFVWEGNNAEKAFEESIEIPAVA",
         "KPSYLYAIPMWNIQLRADQYCDKLERATDDVTEVLFDYFVXUBNNAEKAFEESIEIPAVA", 344, Correction::adjusted_matrix},
        // The repeat is masked.
        {"BLOSUM62", "KPSYPYAIYMWRIQLLADQYSNSNKRATDDQQQQPQQQQQPQQQQVTEVLFDYFVWEGNNAEKAFEESIEIPAVA",
         "KPSYPYAIYPGRIQLLLSQYVIMNLRETDKQQQQPQQQQQPQQQQVTEVLYGYFKHEGNEAESAYEESIEIPAVA", 201,
         Correction::adjusted_matrix},
        // Nearly identical, so it is not.
        {"BLOSUM62", "KPSYPYAIYMWRIQLLADQYSNSNKRATDDQQQQPQQQQQPQQQQVTEVLFDYFVWEGNNAEKAFEESIEIPAVA",
         "KPSYPYAIYMWRIQLLADQYSNSNKRATDDQQQQPQQQQQPQQQQVTEVLFDYFVWEGNNAEKAFEESIEIPAVA", 381,
         Correction::adjusted_matrix},
        // Unlike lengths and biases.
        {"BLOSUM62", "CYICMWIILTVCTTFFACLCCYITLF",
         "HNTRDTQSNRESHPQNQDTKDDPRNDNNEESHEHPTNEEHDKQSTKQERSDDSNRSPEKQCYICMWIILTVCTTFFACLCSKPQKDKHKP", 129,
         Correction::rescaled},
    };
    for (const Case& test : cases) {
        const auto found = correct(kAdjust, protein(test.query), protein(test.subject),
                                   {make_scoring(Alphabet::protein, {test.matrix})});
        ASSERT_FALSE(found.empty()) << test.subject;
        EXPECT_EQ(found[0].alignment.score, test.score) << test.subject;
        EXPECT_NEAR(found[0].effective_score, test.score, 0.5) << test.subject;
        EXPECT_EQ(found[0].correction, test.correction) << test.subject;
    }
}

TEST(Realignment, LeavesOutPairsBelowTheUncorrectedThreshold) {
    std::mt19937 random(5);
    const Residues query = ordinary(random, 80), subject = with_changes(random, query, 30);
    Search search{.min_score = static_cast<int>(best_score(correct(kNone, query, subject))),
                  .least_score = 60};
    EXPECT_EQ(correct(kAdjust, query, subject, search).size(), 1U);
    ++search.min_score;
    EXPECT_TRUE(correct(kAdjust, query, subject, search).empty());
}

TEST(Realignment, FindsEachCopyInAFrameOnceWhateverTheRegions) {
    std::mt19937 random(6);
    const Residues gene = ordinary(random, 120);
    const Residues frame = joined({with_changes(random, gene, 20), noncoding(random, 30),
                                   with_changes(random, gene, 30), noncoding(random, 70'000), gene});
    const std::uint32_t last = frame.size() - gene.size();
    for (const bool frame_is_query : {false, true}) {
        const Letters query = frame_is_query ? frame : gene, subject = frame_is_query ? gene : frame;
        Search search{.min_score = 100};
        const auto found = correct(kAdjust, query, subject, search);
        ASSERT_EQ(found.size(), 3U);
        const Alignment& copy = found.back().alignment;
        EXPECT_EQ(frame_is_query ? copy.query : copy.subject, (Interval{last, last + 120}));
        for (const CorrectedAlignment& one : found)
            search.regions.push_back({one.alignment.query, one.alignment.subject});
        EXPECT_TRUE(std::ranges::equal(correct(kAdjust, query, subject, search), found, {},
                                       &CorrectedAlignment::alignment, &CorrectedAlignment::alignment));
    }
}

TEST(Realignment, MindsTheMaskAtItsPlaceInThePair) {
    std::mt19937 random(7);
    const Residues gene = ordinary(random, 100), frame = joined({noncoding(random, 1000), gene});
    EXPECT_EQ(correct(kAdjust, frame, gene, {.query_mask = {{0, 1000}}}).size(), 1U);
    // What is left reaches min_score, and so is realigned, but not the score that is reported.
    EXPECT_TRUE(correct(kAdjust, frame, gene, {.least_score = 300, .query_mask = {{1000, 1075}}}).empty());
    EXPECT_EQ(correct(kAdjust, frame, gene, {.least_score = 300}).size(), 1U);
}

TEST(Realignment, KeepsTheCopyOfARepetitiveProteinWhole) {
    for (const std::string unit : {"RA", "A", "S", "Q", "GPP", "AAS", "SST"}) {
        std::string text = "MLTFI";
        while (text.size() < 100) text += unit;
        const Residues query = protein(text + "VSKI");
        Residues near_copy = query;
        near_copy[50] = protein("W")[0];
        for (const Residues& subject :
             {query, near_copy, joined({protein("KW*DE"), query, protein("*HH")})}) {
            const auto found = correct(kAdjust, query, subject, {.min_score = 20});
            ASSERT_FALSE(found.empty()) << unit;
            const auto best = std::ranges::max_element(found, {}, &CorrectedAlignment::effective_score);
            EXPECT_EQ(best->alignment.query.size(), query.size()) << unit;
        }
    }
}

TEST(Stretches, CompositionEndsAMarginBeforeTheNextStops) {
    const Residues frame = protein("A*" + std::string(50, 'K') + "WWW" + std::string(10, 'E') + "*A");
    EXPECT_EQ(decode(open_stretch(frame, {52, 55}), Alphabet::protein), std::string(30, 'K') + "WWW");
    EXPECT_TRUE(is_frame(frame));
    EXPECT_FALSE(is_frame(protein("MKW*")));
}

std::vector<Alignment> exact_alignments(const DropRule& rule, int min_score) {
    const LettersInMemory source(rule.subject);
    return local_alignments({rule.query, &source, rule.gaps, min_score}).alignments;
}

TEST(DropRule, SeparatesDomainsOnlyIfTheGapCostsMoreThanTheDrop) {
    std::mt19937 random(8);
    const Scoring scoring = make_scoring(Alphabet::protein);
    const Residues first = ordinary(random, 60), second = ordinary(random, 50),
                   whole = joined({first, second});
    for (const int length : {40, 80}) {
        const Residues apart = joined({first, protein(std::string(length, '*')), second});
        for (const bool gap_in_query : {false, true}) {
            const DropRule rule{{gap_in_query ? whole : apart, scoring.matrix},
                                gap_in_query ? apart : whole,
                                scoring.gaps,
                                64};
            const std::vector<Alignment> exact = exact_alignments(rule, 100),
                                         limited = within_drop(exact, rule);
            ASSERT_EQ(exact.size(), 1U);
            if (length == 40) {
                EXPECT_EQ(limited, exact);
            } else {
                ASSERT_EQ(limited.size(), 2U);
                EXPECT_EQ(limited[0].score + limited[1].score, exact[0].score + 11 + length);
            }
        }
    }
}

TEST(DropRule, ExtensionsAreValidAlignmentsNoBetterThanTheOptimum) {
    int changed = 0;
    for (unsigned seed = 0; seed < 400; ++seed) {
        std::mt19937 random(seed);
        Scoring scoring = make_scoring(Alphabet::protein);
        scoring.gaps = seed % 20 ? GapCosts{between(random, 0, 11), between(random, 1, 3)} : kNoGaps;
        const Residues query = ordinary(random, between(random, 20, 300));
        const Residues subject = testing::mutate(random, Alphabet::protein, query, 45);
        const DropRule rule{{query, scoring.matrix}, subject, scoring.gaps, between(random, 15, 50)};
        const std::vector<Alignment> exact = exact_alignments(rule, 50), limited = within_drop(exact, rule);
        changed += limited != exact;
        for (const Alignment& one : limited) {
            SCOPED_TRACE(seed);
            Region lengths;
            for (const auto [edit, length] : one.path) {
                lengths.query.end += edit == Edit::subject_only ? 0 : length;
                lengths.subject.end += edit == Edit::query_only ? 0 : length;
            }
            ASSERT_EQ(lengths, (Region{{0, one.query.size()}, {0, one.subject.size()}}));
            ASSERT_EQ(tally(one, {part_of(query, one.query), scoring.matrix}, part_of(subject, one.subject),
                            scoring.gaps)
                          .score(),
                      one.score);
            ASSERT_LE(one.score, exact[0].score);
            ASSERT_EQ(one.path.front().edit, Edit::pair);
            ASSERT_EQ(one.path.back().edit, Edit::pair);
        }
    }
    EXPECT_GT(changed, 100);
}

}  // namespace
}  // namespace strandline
