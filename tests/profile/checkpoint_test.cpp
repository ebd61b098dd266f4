#include "profile/files/checkpoint.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "common/errors.hpp"
#include "profile/files/ascii_pssm.hpp"
#include "profile/files/asn_text.hpp"
#include "scoring/schemes.hpp"
#include "sequence/ncbi_residues.hpp"

namespace strandline {
namespace {

constexpr Letter kAlanine = 0, kTryptophan = kProteinLetters.find('W');

std::vector<Sequence> read_checkpoints(std::string_view text) {
    input::TextStream stream(input::ByteStream::of_text(text));
    std::vector<Sequence> queries;
    do queries.push_back(read_checkpoint(stream));
    while (stream.next_byte() != input::TextStream::kEnd);
    return queries;
}

std::string checkpoint_fault(std::string_view text) {
    try {
        read_checkpoints(text);
    } catch (const input::BadInput& error) {
        return error.what();
    }
    return "";
}

std::string with_replaced(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

// A table for the query AW, whose own letters get `own`.
std::string two_columns(std::string_view own, std::string_view other, bool is_by_row = false) {
    std::vector<std::string> values;
    const std::size_t rows = blast::kStoredResidues.size();
    for (std::size_t index = 0; index < 2 * rows; ++index) {
        const char residue = blast::kStoredResidues[is_by_row ? index / 2 : index % rows];
        values.emplace_back(residue == "AW"[is_by_row ? index % 2 : index / rows] ? own : other);
    }
    return fmt::format("{{{}}}", join(values, ","));
}

std::string small_checkpoint(std::string_view data, bool is_by_row = false) {
    return fmt::format(
        "PssmWithParameters ::= {{ pssm {{ numRows 28, numColumns 2, -- a comment\n byRow {}, query seq {{ "
        "id {{ local id 7 }}, inst {{ repr raw, seq-data ncbieaa \"AW\" }} }}, {} }} }}",
        is_by_row ? "TRUE" : "FALSE", data);
}

std::string frequency_data(bool is_by_row = false) {
    return "intermediateData { freqRatios " + two_columns("{ 81, 10, -2 }", "0.01", is_by_row) + "}";
}

class Checkpoint : public ::testing::Test {
protected:
    const Scoring scoring = make_scoring(Alphabet::protein);
    const Sequence query{"q1 a \"quoted\" title",
                         encode("MKVLAAGIVGLLLAQWERTYIPASDFGHKLCVNMXBZUJO*", Alphabet::protein)};
    const ProfileModel model = build_profile(query, scoring);
    const std::string text = checkpoint_text(query, model, scoring);
};

TEST_F(Checkpoint, IsReadAsItWasWritten) {
    ASSERT_TRUE(starts_checkpoint("\n " + text));
    EXPECT_FALSE(starts_checkpoint(">PssmWithParameters"));
    const std::vector<Sequence> read = read_checkpoints(text + text);
    ASSERT_EQ(read.size(), 2);
    EXPECT_EQ(read[0], read[1]);
    EXPECT_EQ(read[0].title, query.title);
    ASSERT_EQ(read[0].letters, query.letters);
    for (std::size_t i = 0; i < query.letters.size(); ++i)
        for (int letter = 0; letter < kStandardResidues; ++letter)
            EXPECT_NEAR(read[0].family.frequencies[i][letter], model.frequencies[i][letter], 1e-6);
}

TEST_F(Checkpoint, HasItsWordsInTheOrderThatPsipredScansFor) {
    std::size_t position = 0;
    for (const char* word :
         {"PssmWithParameters ", " numColumns ", " ncbistdaa '", " freqRatios {", " scores {"})
        ASSERT_NE(position = text.find(word, position), std::string::npos) << word;
    EXPECT_EQ(asn_real(0.267), "{ 267, 10, -3 }");
    EXPECT_EQ(asn_real(-4100), "{ -41, 10, 2 }");
}

TEST_F(Checkpoint, MayBeByRow) {
    const Sequence read = read_checkpoints(small_checkpoint(frequency_data()))[0];
    EXPECT_EQ(read.title, "7");
    EXPECT_NEAR(read.family.frequencies[0][kAlanine], 0.81, 1e-9);
    EXPECT_NEAR(read.family.frequencies[1][kTryptophan], 0.81, 1e-9);
    EXPECT_EQ(read_checkpoints(small_checkpoint(frequency_data(true), true))[0], read);
}

TEST_F(Checkpoint, ScoresStandInForMissingFrequencies) {
    const auto odds = [](const std::string& data) {
        const Frequencies first = read_checkpoints(small_checkpoint(data))[0].family.frequencies[0];
        return first[kAlanine] / kBackground[kAlanine] / (first[kTryptophan] / kBackground[kTryptophan]);
    };
    const std::string zeros = "intermediateData { freqRatios " + two_columns("0", "0") + "}";
    const std::string plain = "finalData { scores " + two_columns("4", "-1");
    const std::string scaled = "finalData { scores " + two_columns("400", "-100") + ", scalingFactor 100";
    const std::string lambda = ", lambda 0.1, lambdaUngapped { 3, 10, -1 } }";
    EXPECT_NEAR(odds(plain + lambda), std::exp(1.5), 1e-6);
    EXPECT_NEAR(odds(scaled + lambda), std::exp(1.5), 1e-6);
    EXPECT_NEAR(odds(zeros + "," + plain + lambda), std::exp(1.5), 1e-6);
    EXPECT_NEAR(odds(scaled + "}"), odds(plain + "}"), 1e-3);
    EXPECT_GT(odds(zeros), 5);  // From the matrix.
}

TEST_F(Checkpoint, AParsedIdBeginsTheTitle) {
    const auto title_with = [&](std::string_view id) {
        return read_checkpoints(with_replaced(text, "local str \"Query_1\"", id))[0].title;
    };
    EXPECT_EQ(title_with("gi 5, swissprot { name \"A_B\", accession \"P12\n345\", version 2 }"),
              "P12345.2 " + query.title);
    EXPECT_EQ(title_with("general { db \"CDD\", tag id 9 }"), "gnl|CDD|9 " + query.title);
    EXPECT_EQ(title_with("local str \"q1\""), query.title);
}

TEST_F(Checkpoint, DamageIsNamed) {
    const auto fault_with = [&](std::string_view from, std::string_view to) {
        return checkpoint_fault(with_replaced(text, from, to));
    };
    EXPECT_MENTIONS(checkpoint_fault(text.substr(0, text.rfind('}'))), "truncated");
    EXPECT_MENTIONS(fault_with("numColumns 41", "numColumns 40"), "more values");
    EXPECT_MENTIONS(fault_with("numColumns 41", "numColumns 42"), "has 1148 values");
    EXPECT_MENTIONS(fault_with("numColumns 41", "numColumns 99999999999"), "numColumns is");
    EXPECT_MENTIONS(fault_with("finalData", "numRows 26, finalData"), "twice");
    EXPECT_MENTIONS(fault_with("TRUE", "FALSE"), "not that of a protein");
    EXPECT_MENTIONS(fault_with("'0C", "'7C"), "no residue");
    EXPECT_MENTIONS(fault_with("'0C", "'"), "40 letters");
    EXPECT_MENTIONS(fault_with("'0C", "'C"), "hexadecimal");
    EXPECT_MENTIONS(fault_with("freqRatios {", "freqRatios { -1,"), "holds -1");
    EXPECT_MENTIONS(fault_with("freqRatios {", "freqRatios { { 1, 10, 999 },"), "not finite");
    EXPECT_MENTIONS(fault_with("repr raw", "repr " + std::string(100'000, '{')), "nested");
    EXPECT_MENTIONS(checkpoint_fault(small_checkpoint("other 1")), "neither");
}

TEST_F(Checkpoint, RandomDamageIsRefusedOrGivesAProfile) {
    const std::string whole =
        small_checkpoint(frequency_data() + ", finalData { scores " + two_columns("4", "-1") + "}");
    constexpr std::string_view kBytes = "{},\"'-09e \nx";
    for (unsigned seed = 0; seed < 2000; ++seed) {
        std::mt19937 random(seed);
        std::string damaged = whole;
        damaged[random() % damaged.size()] = kBytes[random() % kBytes.size()];
        if (!checkpoint_fault(damaged).empty()) continue;
        const Sequence read = read_checkpoints(damaged)[0];
        ASSERT_EQ(read.family.frequencies.size(), read.letters.size()) << "seed " << seed;
        for (const Frequencies& column : read.family.frequencies)
            ASSERT_NEAR(std::accumulate(column.begin(), column.end(), 0.0), 1, 1e-6) << "seed " << seed;
    }
}

TEST_F(Checkpoint, TheAsciiTableHasNcbisColumns) {
    ProfileModel known = model;
    known.scores[0].fill(-1);
    known.scores[0][kAlanine] = 11;
    known.observed[0] = {0.254, 0.746};
    known.observed_share[0] = 0.6;
    known.frequencies[0] = kBackground;
    const std::vector<std::string> lines = split(ascii_pssm(query, known, scoring), "\n");
    ASSERT_EQ(lines.size(), 2 + query.letters.size() + 5);
    EXPECT_TRUE(lines[1].starts_with("            A   R   N"));
    EXPECT_TRUE(lines[2].starts_with("    1 M    11  -1  -1"));
    EXPECT_EQ(lines[2].substr(85, 17), "  -1   25  75   0");
    EXPECT_EQ(lines[2].substr(166), "   0  0.00 1.50");
    EXPECT_EQ(lines.back(), "PSI Gapped           0.0410     0.2670");
}

}  // namespace
}  // namespace strandline
