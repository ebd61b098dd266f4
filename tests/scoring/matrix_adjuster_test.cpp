#include "scoring/matrix_adjuster.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "common/every_target.hpp"
#include "common/random_sequences.hpp"
#include "scoring/parameter_tables.hpp"
#include "scoring/schemes.hpp"

namespace strandline {
namespace {

SequenceComposition composition_of(std::string_view text) {
    return {ResidueCounts(encode(text, Alphabet::protein)), static_cast<std::uint32_t>(text.size())};
}

AdjustedMatrix adjust(std::string_view query, std::string_view subject) {
    const std::optional<MatrixAdjuster> adjuster = MatrixAdjuster::create(make_scoring(Alphabet::protein));
    if (!adjuster) throw std::runtime_error("BLOSUM62 cannot be adjusted");
    return adjuster->adjust(composition_of(query), composition_of(subject));
}

int score(const AdjustedMatrix& adjusted, std::string_view pair) {
    const std::vector<Letter> letters = encode(pair, Alphabet::protein);
    return adjusted.matrix.rows[letters[0]][letters[1]];
}

// Up to three residues in four are one of two favourites.
Frequencies biased_frequencies(std::mt19937& random) {
    std::vector<Letter> letters =
        testing::random_letters(random, Alphabet::protein, testing::between(random, 1, 600));
    const std::vector<Letter> favourites = testing::random_letters(random, Alphabet::protein, 2);
    const unsigned quarters = random() % 4;
    for (Letter& letter : letters)
        if (random() % 4 < quarters) letter = favourites[random() % 2];
    return ResidueCounts(letters).frequencies(20);
}

// The optimum is the one model that meets the constraints and whose log-odds are a multiple of the standard
// ones, apart from a term for each row and each column.
void expect_optimal(const PairModel& fitted, const PairModel& standard, double wanted_information) {
    const auto interaction = [](const PairTable& odds, int a, int b) {
        return std::log(odds[a][b] * odds[0][0] / (odds[a][0] * odds[0][b]));
    };
    const double power = interaction(fitted.odds, 1, 1) / interaction(standard.odds, 1, 1);
    double information = 0;
    for (int a = 0; a < kStandardResidues; ++a) {
        double row = 0, column = 0;
        for (int b = 0; b < kStandardResidues; ++b) {
            row += fitted.subject[b] * fitted.odds[a][b];
            column += fitted.query[b] * fitted.odds[b][a];
            information +=
                fitted.query[a] * fitted.subject[b] * fitted.odds[a][b] * std::log(fitted.odds[a][b]);
            ASSERT_NEAR(interaction(fitted.odds, a, b), power * interaction(standard.odds, a, b), 1e-9);
        }
        ASSERT_NEAR(row, 1, 4e-6);
        ASSERT_NEAR(column, 1, 4e-6);
    }
    ASSERT_NEAR(information, wanted_information, 4e-6);
}

TEST(PairModel, FitsAreOptimalForEveryMatrix) {
    for (unsigned seed = 0; seed < 400; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const StandardModel* model = StandardModel::find(matrix_parameters()[seed % 8].name);
        ASSERT_NE(model, nullptr);
        const Frequencies query = biased_frequencies(random), subject = biased_frequencies(random);
        const std::optional<PairModel> fitted = model->fit(query, subject, 0.44);
        if (!fitted) FAIL() << "no fit";
        EXPECT_EQ(fitted->query, query);
        EXPECT_EQ(fitted->subject, subject);
        expect_optimal(*fitted, model->pairs(), 0.44);
    }
}

TEST(PairModel, FitsHaveTheSameBitsOnEveryTarget) {
    const StandardModel* model = StandardModel::find("BLOSUM62");
    ASSERT_NE(model, nullptr);
    for (unsigned seed = 0; seed < 50; ++seed) {
        std::mt19937 random(seed);
        const Frequencies query = biased_frequencies(random), subject = biased_frequencies(random);
        const auto log_odds = [&] {
            const std::optional<PairModel> fitted = model->fit(query, subject, 0.44);
            return fitted ? fitted->log_odds : throw std::runtime_error("no fit");
        };
        const PairTable expected = log_odds();
        testing::on_every_target([&] { EXPECT_EQ(log_odds(), expected) << "seed " << seed; });
    }
}

TEST(MatrixAdjuster, ScoresAgreeWithBlastsOptimiser) {
    const AdjustedMatrix adjusted =
        adjust("MKKLLKEAEEKAKELKEKLEELKKKAEEAGDDSDWYQ", "MSPPSQPGPPGSSTPAPRSPQGSAPLHNCFVIW");
    EXPECT_FALSE(adjusted.only_rescaled);
    const std::pair<std::string_view, int> expected[] = {
        {"KP", 26}, {"PK", -317}, {"KK", 125},  {"PP", 164},  {"WW", 348},
        {"ES", 17}, {"LI", 100},  {"CD", -291}, {"UD", -291}, {"*A", -128}};
    for (const auto& [pair, value] : expected) EXPECT_EQ(score(adjusted, pair), value) << pair;
    EXPECT_LT(score(adjusted, "XX"), 0);
    EXPECT_EQ(score(adjusted, "OK"), score(adjusted, "XK"));
    EXPECT_LT(score(adjusted, "KJ"), std::max(score(adjusted, "KI"), score(adjusted, "KL")));
    EXPECT_GT(score(adjusted, "KJ"), std::min(score(adjusted, "KI"), score(adjusted, "KL")));
}

TEST(MatrixAdjuster, RescalesForUnlikeLengthsAndBiases) {
    const AdjustedMatrix adjusted = adjust("ILVFMAILVFWG", "DEKRNQSTDEKRNQSTDEKRNQSTDEKRNQSTDEKRNQSTGAL");
    EXPECT_TRUE(adjusted.only_rescaled);
    EXPECT_EQ(score(adjusted, "AA"), 137);  // Never above the standard scores.
}

TEST(MatrixAdjuster, HalvesTheScoresIfNoModelHoldsEnoughInformation) {
    const std::string run(3000, 'Q');
    const AdjustedMatrix adjusted = adjust(run, run);
    EXPECT_TRUE(adjusted.only_rescaled);
    EXPECT_EQ(score(adjusted, "AA"), 69);
}

}  // namespace
}  // namespace strandline
