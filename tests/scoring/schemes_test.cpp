#include "scoring/schemes.hpp"

#include <gtest/gtest.h>

#include <functional>

#include "common/errors.hpp"
#include "common/random_sequences.hpp"
#include "scoring/embedded_tables.hpp"
#include "scoring/matrix_file.hpp"
#include "scoring/parameter_tables.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

int score(const ScoreMatrix& matrix, std::string_view pair) {
    const std::vector<Letter> letters = encode(pair, matrix.alphabet);
    return matrix.rows[letters[0]][letters[1]];
}

constexpr std::string_view kDnaMatrix = "  A C G T\nA 5 -4 -1 -4\nC -4 5 -4 -1\nG -2 -4 5 -4\nT -4 -1 -4 5\n";

TEST(Schemes, Blosum62ScoresRareLettersAsBlastpDoes) {
    const Scoring scoring = make_scoring(Alphabet::protein);
    EXPECT_EQ(scoring.matrix_name, "BLOSUM62");
    EXPECT_EQ(scoring.gaps, (GapCosts{11, 1}));
    const std::pair<std::string_view, int> expected[] = {
        {"WW", 11}, {"AR", -1}, {"UU", 9}, {"UC", 9}, {"EU", -4}, {"OO", -1}, {"OK", -1}, {"XX", -1},
        {"JJ", 3},  {"JL", 3},  {"BN", 4}, {"ZQ", 4}, {"**", 1},  {"*X", -4}, {"O*", -4}};
    for (const auto& [pair, value] : expected) EXPECT_EQ(score(scoring.matrix, pair), value) << pair;
}

TEST(Schemes, BuiltInMatricesAreSymmetricAndEqualTheirFiles) {
    ASSERT_EQ(matrix_parameters().size(), 8U);
    for (const MatrixParameters& known : matrix_parameters()) {
        const std::string name(known.name);
        const ScoreMatrix matrix = make_scoring(Alphabet::protein, {name}).matrix;
        EXPECT_EQ(
            make_scoring(Alphabet::protein, {STRANDLINE_SOURCE_DIR "/data/matrices/" + name}).matrix.rows,
            matrix.rows);
        for (int a = 0; a < kMaxLetters; ++a)
            for (int b = 0; b < a; ++b) ASSERT_EQ(matrix.rows[a][b], matrix.rows[b][a]) << name;
    }
}

TEST(Schemes, GapCostsDefaultToTheSchemes) {
    EXPECT_EQ(make_scoring(Alphabet::protein, {"pam30"}).gaps, (GapCosts{9, 1}));
    EXPECT_EQ(make_scoring(Alphabet::protein, {.matrix = "Blosum45", .gap_open = 0}).gaps, (GapCosts{0, 2}));
    EXPECT_EQ(make_scoring(Alphabet::dna).gaps, (GapCosts{5, 2}));
    EXPECT_EQ(make_scoring(Alphabet::dna, {.match = 5, .mismatch = -4}).gaps, (GapCosts{10, 6}));
    EXPECT_EQ(make_scoring(Alphabet::dna, {.ungapped = true}).gaps, kNoGaps);
}

TEST(Schemes, AmbiguousBasesScoreTheRoundedMean) {
    const ScoreMatrix matrix = make_scoring(Alphabet::dna).matrix;
    const std::pair<std::string_view, int> expected[] = {{"AA", 2},  {"AC", -3}, {"AN", -2},
                                                         {"NN", -2}, {"AR", -1}, {"CR", -3},
                                                         {"RY", -3}, {"RD", -1}, {"TU", 2}};
    for (const auto& [pair, value] : expected) EXPECT_EQ(score(matrix, pair), value) << pair;
}

TEST(Schemes, MegablastGapsAreScaledOnlyIfTheyCostHalves) {
    const Scoring odd =
        make_scoring(Alphabet::dna, {.match = 1, .mismatch = -2, .gap_open = 0, .gap_extend = 0});
    EXPECT_EQ(odd.scale, 2);
    EXPECT_EQ(odd.gaps, (GapCosts{0, 5}));
    EXPECT_EQ(score(odd.matrix, "AC"), -4);
    EXPECT_EQ(score(odd.matrix, "AN"), -2);
    const Scoring even = make_scoring(Alphabet::dna, {.gap_open = 0, .gap_extend = 0});
    EXPECT_EQ(even.scale, 1);
    EXPECT_EQ(even.gaps, (GapCosts{0, 4}));
}

TEST(Schemes, RefusesWhatMakesNoSense) {
    const std::tuple<Alphabet, ScoringChoice, std::string_view> cases[] = {
        {Alphabet::protein, {"BLOSUM63"}, "nor one of BLOSUM45, "},
        {Alphabet::protein, {.match = 1}, "are for DNA"},
        {Alphabet::protein, {.gap_open = 0, .gap_extend = 0}, "extending a gap must be from 1"},
        {Alphabet::protein, {.gap_open = -11}, "opening a gap must be from 0"},
        {Alphabet::protein, {.gap_open = kMaxGapCost + 1}, "not 100001"},
        {Alphabet::dna, {"BLOSUM62"}, "scores proteins"},
        {Alphabet::dna, {.matrix = "file", .mismatch = -1}, "not both"},
        {Alphabet::dna, {.match = 0}, "match score must be from 1"},
        {Alphabet::dna, {.mismatch = 3}, "mismatch score must be from -10000 to 0"}};
    for (const auto& test : cases) {
        const std::string message =
            testing::error_of([&] { (void)make_scoring(get<0>(test), get<1>(test)); }, Fault::usage);
        EXPECT_NE(message.find(get<2>(test)), std::string::npos) << message;
    }
}

TEST(MatrixFile, RowsAreTheQueryAndAbsentLettersScoreTheMean) {
    const ScoreMatrix matrix = parse_matrix(kDnaMatrix, Alphabet::dna, "m");
    EXPECT_EQ(score(matrix, "AG"), -1);
    EXPECT_EQ(score(matrix, "GA"), -2);
    EXPECT_EQ(score(matrix, "AR"), 2);
    EXPECT_EQ(score(matrix, "NN"), -1);
}

TEST(MatrixFile, TakesCommentsAnyOrderRnaAndSpareColumns) {
    const std::string_view text =
        "\xef\xbb\xbf# RNA\r\n\r\nu\tg c a *\r\n* -9 -9 -9 -9 1\r\nu +5 -4 -1 -4 -9 # last\r\n"
        "g -4 5 -4 -2 -9\r\nc -1 -4 5 -4 -9\r\na -4 -1 -4 5 -9";
    EXPECT_EQ(parse_matrix(text, Alphabet::dna, "m").rows, parse_matrix(kDnaMatrix, Alphabet::dna, "m").rows);
}

TEST(MatrixFile, TakesAnyLineEndsAndUtf16) {
    const auto expected = parse_matrix(kDnaMatrix, Alphabet::dna, "m").rows;
    for (const std::string_view line_end : {"\r", "\r\n", "\r\r\n"}) {
        std::string text = std::string("# A comment").append(line_end), wide = "\xff\xfe";
        for (const char& c : kDnaMatrix) text += c == '\n' ? line_end : std::string_view(&c, 1);
        for (const char c : text) wide += {c, '\0'};
        for (const std::string& saved : {text, "\xef\xbb\xbf" + text, wide})
            EXPECT_EQ(parse_matrix(saved, Alphabet::dna, "m").rows, expected);
    }
}

TEST(MatrixFile, CompletesAMatrixOfTwentyResidues) {
    std::string header, rows;
    for (const char a : kProteinLetters.substr(0, kStandardResidues)) {
        header += {a, ' '};
        rows += {'\n', a};
        for (const char b : kProteinLetters.substr(0, kStandardResidues)) rows += a == b ? " 18" : " -2";
    }
    const ScoreMatrix matrix = parse_matrix(header + rows, Alphabet::protein, "m");
    const std::pair<std::string_view, int> expected[] = {{"BD", 8},  {"JA", -2}, {"UC", 18},
                                                         {"XA", -1}, {"OO", -1}, {"**", -2}};
    for (const auto& [pair, value] : expected) EXPECT_EQ(score(matrix, pair), value) << pair;
}

TEST(MatrixFile, NamesTheLineAndTheCause) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"", "m:1: the file holds no matrix"},
        {"#\nA C G", "m:2: a DNA matrix needs a column for 'T'"},
        {"A C G T a", "m:1: there are two columns for 'a'"},
        {"A C G T E", "m:1: 'E' is not a DNA letter"},
        {"\x1f\x8b\x08", "m:1: '\?\?\?' is not a DNA letter"},
        {"A C G T\nA 1 0 0", "m:2: row 'A' has 3 scores for 4 columns"},
        {"#\r\nA C G T\rA 1", "m:3: row 'A' has 1 scores for 4 columns"},
        {"A C G T\nN 1 0 0 0", "m:2: 'N' has a row but no column"},
        {"A C G T\nA 1 0 0 0\nA 1 0 0 0", "m:3: there are two rows for 'A'"},
        {"A C G T\nA 1 0 0 0\n", "m:2: there is no row for 'C'; is the file cut?"},
        {"A C G T\nA 1.5 0 0 0", "m:2: '1.5' is not a whole number from -10000 to 10000"},
        {"A C G T\nA 10001 0 0 0", "m:2: '10001' is not a whole number from -10000 to 10000"},
        {"A C G T\nA 0 0 0 0\nC 0 0 0 0\nG 0 0 0 0\nT 0 0 0 0",
         "m:5: no score is above 0, so nothing could align"}};
    for (const auto& test : cases)
        EXPECT_EQ(
            testing::error_of([&] { (void)parse_matrix(test.first, Alphabet::dna, "m"); }, Fault::input),
            test.second);
}

TEST(MatrixFile, RefusesAFolderAndAnEndlessFile) {
    EXPECT_EQ(testing::error_of([] { (void)read_matrix("/", Alphabet::dna); }, Fault::input),
              "/: cannot read the matrix: Is a directory");
    EXPECT_EQ(testing::error_of([] { (void)read_matrix("/dev/zero", Alphabet::dna); }, Fault::input),
              "/dev/zero: a matrix file may have at most 1048576 bytes");
}

TEST(MatrixFile, DamagedTextIsRefusedInOneLineOrGivesScoresWithinTheLimit) {
    for (unsigned seed = 0; seed < 1000; ++seed) {
        std::mt19937 random(seed);
        const Alphabet alphabet = seed % 2 ? Alphabet::dna : Alphabet::protein;
        std::string text(seed % 2 ? kDnaMatrix : embedded_table("PAM30"));
        text.replace(random() % text.size(), random() % 3, random() % 8,
                     seed % 3 ? '9' : static_cast<char>(random()));
        try {
            for (const ScoreRow& row : parse_matrix(text, alphabet, "m").rows)
                for (const int value : row) ASSERT_LE(std::abs(value), kMaxLetterScore) << "seed " << seed;
        } catch (const Error& error) {
            ASSERT_EQ(std::string_view(error.what()).find('\n'), std::string::npos) << "seed " << seed;
        }
    }
}

}  // namespace
}  // namespace strandline
