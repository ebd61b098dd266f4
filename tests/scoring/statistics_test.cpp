#include "scoring/statistics.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <limits>
#include <sstream>

#include "common/random_sequences.hpp"
#include "scoring/karlin.hpp"
#include "scoring/parameter_tables.hpp"
#include "scoring/schemes.hpp"

namespace strandline {
namespace {

using testing::between;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Statistics statistics_of(const Scoring& scoring) {
    const std::optional<Statistics> found = find_statistics(scoring);
    if (!found) throw std::runtime_error("the scheme has no statistics");
    return *found;
}

std::vector<Statistics> all_tabulated() {
    std::vector<Statistics> all;
    for (const MatrixParameters& matrix : matrix_parameters()) {
        Scoring scoring = make_scoring(Alphabet::protein, {std::string(matrix.name)});
        for (const ProteinParameters& row : matrix.rows) {
            scoring.gaps = row.karlin.gaps;
            all.push_back(statistics_of(scoring));
        }
    }
    for (const DnaParameters& scheme : dna_parameters())
        for (const PublishedParameters& row : scheme.rows)
            all.push_back(statistics_of(make_scoring(
                Alphabet::dna, {{}, scheme.match, scheme.mismatch, row.gaps.open, row.gaps.extend})));
    return all;
}

// Every order of magnitude up to 2^bits is as likely.
std::uint32_t any_size(std::mt19937& random, int bits) {
    const int shift = between(random, 32 - bits, 31);
    return 1 + (random() >> shift);
}

TEST(Statistics, PrintAsBlastDoesUnderEveryScheme) {
    std::ifstream file(STRANDLINE_SOURCE_DIR "/tests/scoring/blast_statistics.txt");
    int rows = 0;
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with('#')) continue;
        std::string matrix, evalue, bits;
        int match = 0, mismatch = 0, open = 0, extend = 0, ungapped = 0, score = 0, query = 0, subject = 0;
        SearchSpace space;
        std::istringstream(line) >> matrix >> match >> mismatch >> open >> extend >> ungapped >> score >>
            query >> subject >> evalue >> bits >> space.letters >> space.sequences;
        const Scoring scoring =
            matrix == "-" ? make_scoring(Alphabet::dna, {{}, match, mismatch, open, extend, ungapped != 0})
                          : make_scoring(Alphabet::protein, {matrix, {}, {}, open, extend});
        const QueryStatistics statistics(statistics_of(scoring), query, space);
        EXPECT_EQ(fmt::format("{:.2e}", statistics.evalue(score * scoring.scale, subject)), evalue) << line;
        EXPECT_EQ(fmt::format("{:.1f}", statistics.bits(score * scoring.scale)), bits) << line;
        ++rows;
    }
    EXPECT_GT(rows, 380);
}

TEST(Statistics, UngappedProteinsHaveThePublishedParameters) {
    for (const MatrixParameters& matrix : matrix_parameters()) {
        const Statistics found = statistics_of(
            make_scoring(Alphabet::protein, {.matrix = std::string(matrix.name), .ungapped = true}));
        const PublishedParameters& published = matrix.rows[0].karlin;
        EXPECT_NEAR(found.lambda, published.lambda, 1e-4) << matrix.name;
        EXPECT_NEAR(found.k, published.k, 1e-3) << matrix.name;
        EXPECT_NEAR(found.entropy, published.entropy, 1e-3) << matrix.name;
    }
}

TEST(Statistics, MultiplyingEveryScoreLeavesKAlone) {
    const Statistics plain = statistics_of(make_scoring(Alphabet::dna, {.ungapped = true}));
    const Statistics doubled =
        statistics_of(make_scoring(Alphabet::dna, {.match = 4, .mismatch = -6, .ungapped = true}));
    EXPECT_NEAR(doubled.k, plain.k, 1e-9);
    EXPECT_NEAR(doubled.lambda, plain.lambda / 2, 1e-9);
}

TEST(Statistics, AreUnknownForOtherSchemes) {
    EXPECT_FALSE(find_statistics(make_scoring(Alphabet::protein, {.gap_open = 5})));
    EXPECT_FALSE(
        find_statistics(make_scoring(Alphabet::protein, {STRANDLINE_SOURCE_DIR "/data/matrices/BLOSUM62"})));
    EXPECT_FALSE(find_statistics(make_scoring(Alphabet::dna, {{}, 5, -3, 0, 4})));
    EXPECT_FALSE(find_statistics(make_scoring(Alphabet::dna, {{}, 2, -3, 1, 1})));
    EXPECT_FALSE(
        find_statistics(make_scoring(Alphabet::dna, {.match = 3, .mismatch = -1, .ungapped = true})));
    EXPECT_FALSE(
        find_statistics(make_scoring(Alphabet::dna, {.match = 9999, .mismatch = -10000, .ungapped = true})));
}

TEST(Statistics, MegablastRoundsHalfPointsDown) {
    const QueryStatistics statistics(statistics_of(make_scoring(Alphabet::dna, {{}, 1, -2, 0, 0})), 500,
                                     {1'000'000, 10});
    EXPECT_EQ(statistics.bits(61), statistics.bits(60));
    EXPECT_EQ(statistics.evalue(61, 100), statistics.evalue(60, 100));
    EXPECT_LT(statistics.evalue(62, 100), statistics.evalue(61, 100));
}

TEST(Statistics, AGivenSearchSpaceReplacesTheLengths) {
    const QueryStatistics statistics(statistics_of(make_scoring(Alphabet::protein)), 300,
                                     {1'000'000, 3000, 1e9});
    EXPECT_EQ(statistics.effective_space(), 1e9);
    EXPECT_NEAR(statistics.evalue(80, 20), 0.041 * 1e9 * std::exp(-0.267 * 80), 1e-12);
}

TEST(Statistics, EValueNeverRisesWithTheScore) {
    std::mt19937 random(1);
    for (const Statistics& scheme : all_tabulated())
        for (int round = 0; round < 20; ++round) {
            const std::uint32_t query = any_size(random, 12), subject = any_size(random, 12);
            const QueryStatistics statistics(scheme, query, {100'000'000, 1000});
            double last = kInfinity;
            for (int quarters = 1; quarters < 40'000; quarters += 1 + quarters / 30) {
                const double evalue = statistics.evalue(quarters / 4.0, subject);
                ASSERT_LE(evalue, last) << scheme.lambda << ", lengths " << query << " " << subject
                                        << ", score " << quarters / 4.0;
                last = evalue;
            }
        }
}

TEST(Statistics, MinScoreIsTheLowestThatAnyLengthOfTheRangeAllows) {
    const std::vector<Statistics> schemes = all_tabulated();
    for (unsigned seed = 0; seed < 3000; ++seed) {
        std::mt19937 random(seed);
        const SearchSpace space{std::uint64_t{any_size(random, 31)} * 100, any_size(random, 20)};
        const QueryStatistics statistics(schemes[seed % schemes.size()], any_size(random, 13), space);
        const double limits[] = {0, 1e-180, 1e-30, 1e-3, 10, 1e4, 1e9, std::exp(between(random, -60, 20))};
        const double limit = limits[random() % std::size(limits)];
        const std::uint32_t shortest = any_size(random, 10);
        const std::uint32_t longest = shortest + (seed % 5 ? any_size(random, seed % 2 ? 10 : 31) : 0);
        const int score = statistics.min_score(limit, shortest, longest);

        bool reached = false;
        const auto check = [&](std::uint32_t length) {
            reached |= statistics.evalue(score, length) <= limit;
            return score == 1 || statistics.evalue(score - 1, length) > limit;
        };
        for (std::uint32_t length = shortest; length < longest; length += length < 1500 ? 1 : length / 16)
            ASSERT_TRUE(check(length)) << "seed " << seed << ", length " << length;
        ASSERT_TRUE(check(longest)) << "seed " << seed;
        ASSERT_TRUE(reached) << "seed " << seed;
    }
}

TEST(Statistics, CopeWithExtremeSizesAndLimits) {
    constexpr std::uint32_t kLongest = std::numeric_limits<std::uint32_t>::max();
    for (const Alphabet alphabet : {Alphabet::protein, Alphabet::dna})
        for (const std::uint32_t query : {0U, 1U, kLongest})
            for (const SearchSpace& space :
                 {SearchSpace{0, 0}, SearchSpace{1, 1}, SearchSpace{1ULL << 60, 1ULL << 50}}) {
                const QueryStatistics statistics(statistics_of(make_scoring(alphabet)), query, space);
                EXPECT_EQ(statistics.min_score(kInfinity, 0, kLongest), 1);
                EXPECT_EQ(statistics.min_score(1e300, 0, kLongest), 1);
                EXPECT_EQ(statistics.evalue(statistics.min_score(0, 0, 0), 0), 0);
                EXPECT_EQ(statistics.evalue(std::numeric_limits<int>::max(), kLongest), 0);
                EXPECT_TRUE(std::isnormal(statistics.evalue(1, 0)));
                EXPECT_GE(statistics.effective_space(), 1);
            }
}

TEST(PairsByScore, GiveThePlainDistributionToTheLastBit) {
    for (unsigned seed = 0; seed < 100; ++seed) {
        std::mt19937 random(seed);
        const ScoreMatrix matrix =
            make_scoring(Alphabet::protein, {.matrix = seed % 2 ? "PAM30" : "BLOSUM62"}).matrix;
        std::array<double, kStandardResidues> query{}, subject{};
        for (auto* frequencies : {&query, &subject})
            for (double& one : *frequencies) one = random() % 3 == 0 ? 0 : random() % 1000 / 7000.0;
        const ScoreDistribution expected = score_distribution(matrix, query, subject),
                                found = PairsByScore(matrix, kStandardResidues).distribution(query, subject);
        EXPECT_EQ(found.lowest, expected.lowest) << "seed " << seed;
        EXPECT_EQ(found.chances, expected.chances) << "seed " << seed;
    }
}

}  // namespace
}  // namespace strandline
