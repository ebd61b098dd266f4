#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "profile/reading.hpp"
#include "support/letter_case.hpp"

namespace strandline::testing {
namespace {

using namespace std::string_literals;

std::string stockholm(const std::string& body) { return "# STOCKHOLM 1.0\n" + body + "//\n"; }

TEST(ProfileReader, TheFirstRowChoosesTheColumns) {
    const std::string expected = "a=MEFLW: MEFLW .ExxF-W ..Y\n";
    EXPECT_EQ(families_in(stockholm("a -ME..FLW-\nb P-EkkF-WP\nc ---P.Y--P\nd P--PP---P\n")), expected);
    EXPECT_EQ(families_in(">a\n-ME--FLW-\n>b\nP-EKK\nF-WP\n>c\n~~~p_y~~~\n"), expected);
    EXPECT_EQ(families_in(">a\nMEFLW\n>b\np-EkkF-Wp\n>c\n--p.Y--p\n"), expected);
    EXPECT_EQ(
        families_in("CLUSTAL W\n\na  -ME-- 2\nb  P-EKK 4\nc  -----\n     *\n\na  FLW-\nb  F-WP\nc  Y---\n"),
        expected);
}

TEST(ProfileReader, GapsOfTheQueryTakeTheCommonestResidue) {
    EXPECT_EQ(families_in(stockholm("a -EKF-L\nb WE.Y-L\nc PE.Y-L\nd PE.--L\n#=GC RF xx.xxx\n")),
              "a=PEFXL: PEFXL WEY-L PEY-L PE--L\n");
    EXPECT_EQ(families_in("#A3M#\n>a\n-EkF\n>b\nWEY\n"), "a=WEF: WEF WEY\n");
}

TEST(ProfileReader, StockholmHasBlocksMarkupAndSeveralAlignments) {
    const std::string first = stockholm(
        "#=GF ID fam\n#=GF DE Two\n#=GF DE lines\n# remark\n#=GS a DE own\n\n"
        "a ME\n#=GR a PP 9*\nb ME\n#=GC SS_cons HH\n#=GC RF xx\n\n#=GC RF .x\na KF\nb -Y\n");
    const std::string second = stockholm("#=GS b DE other\n#=GS a DE own words\na\tWHIP\nb\tWHIP\nb\tWHI-\n");
    EXPECT_EQ(families_in(first + "\n" + second),
              "fam Two lines=MEF: MEF MEY\na own words=WHIP: WHIP WHIP WHI\n");
}

TEST(ProfileReader, FastaRowsEndAtAHashOrAZeroByte) {
    const std::string expected = "a one=MEF: MEF .EY\nc=WHIP: WHIP\n";
    EXPECT_EQ(families_in(">a one\nMEF\n>b\n-EY\n#c\n>c\nWHIP\n"), expected);
    EXPECT_EQ(families_in(">a one\nMEF\n>b\n-EY\n\0>c\nWHIP\n\0"s), expected);
    EXPECT_EQ(
        families_in("#3\t1\r\n>ss_pred PSIPRED\r\nCHH\r\n>ss_conf\r\n987\r\n>a one\r\nMEF\r\n>b\r\n-EY\r\n"
                    ">unpaired\r\n---\r\n#4\t2\r\n>c\r\nWHIP"),
        expected);
}

TEST(ProfileReader, AnotherRowCanBeTheMasterAndBeIgnored) {
    const std::string text = ">a\nMEKF-\n>b two\n-E-YW\n";
    EXPECT_EQ(families_in(text, {.master = 1}), "b two=EYW: EYW ExF\n");
    EXPECT_EQ(families_in(text, {.master = 1, .ignore_master = true}), "b two=EYW: ExF\n");
    EXPECT_MENTIONS(refusal_of(text, {.master = 2}), "in:1: row 3 is to be the query");
    EXPECT_MENTIONS(refusal_of(">a\nMEF\n", {.ignore_master = true}), "without the query's row");
}

TEST(ProfileReader, EachCheckpointIsAQuery) {
    std::string scores = "0";
    for (int row = 1; row < 28; ++row) scores += ", 0";
    const std::string text = fmt::format(
        "\nPssmWithParameters ::= {{ pssm {{ numRows 28, numColumns 1,\n"
        "query seq {{ id {{ local str \"one\" }}, inst {{ repr raw, mol aa, length 1, seq-data ncbieaa \"W\" "
        "}} }},\n"
        "finalData {{ scores {{ {} }}, lambda {{ 3, 10, -1 }} }} }} }}\n",
        scores);
    EXPECT_EQ(families_in(text + text), "one=W:\none=W:\n");
    EXPECT_EQ(queries_in(text).at(0).family.frequencies.size(), 1);
    EXPECT_MENTIONS(refusal_of(text + text.substr(0, text.find("query"))), "in:7: the file ends");
}

TEST(ProfileReader, WarnsOfMissingNamesAndOfNoAlignment) {
    std::string warning;
    const ProfileReaderOptions options{.warn = [&](const std::string& text) { warning = text; }};
    EXPECT_EQ(families_in(">\nMEF\n", options), "profile_1=MEF: MEF\n");
    EXPECT_MENTIONS(warning, "without an ID");
    EXPECT_EQ(families_in("", options), "");
    EXPECT_EQ(warning, "in: the file holds no alignments");
}

TEST(ProfileReader, DamageIsRefusedWithItsLine) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"# STOCKHOLM 1.0\na MEF\n", "in:2: the alignment does not end with '//'"},
        {"# STOCKHOLM 1.0\na MEF\n" + stockholm("a MEF\n"), "in:3: the alignment before this one"},
        {stockholm("a MEF\n") + "b MEF\n", "in:4: 'b MEF' stands outside"},
        {stockholm(""), "in:2: the alignment has no rows"},
        {stockholm("a MEF\nb ME\n"), "in:3: row 'b': it has 2 columns here, but the first row has 3"},
        {stockholm("a MEF\nb\n"), "in:3: row 'b': the line has a name but no letters"},
        {stockholm("a MEF\nb M3F\n"), "in:3: row 'b': '3' cannot be part"},
        {stockholm("a one MEF\n"), "in:2: row 'a': a blank stands among"},
        {stockholm("a MEF\nb M\0F\n"s), "in:3: there is a zero byte"},
        {stockholm("a ME\nb ME\nc ME\n\na FL\nc FL\n"), "in:7: row 'c': 'b' should come here"},
        {stockholm("a ME\nb ME\n\na FL\n"), "in:6: the row 'b' is missing"},
        {stockholm("a ME\nb ME\n\na FL\n\na FL\nb FL\n"), "in:7: the row 'b' is missing"},
        {stockholm("a ME\nb ME\n\nb FL\n"), "in:5: row 'b': the row 'a' is missing"},
        {stockholm("a ME\n\na FL\nb FL\n"), "in:5: row 'b': 'a' should come here"},
        {stockholm("a MEF\n#=GC RF xx\n"), "in:3: up to here '#=GC RF' has 2 columns, but the rows have 3"},
        {stockholm("a ME\n#=GC RF xx\n\na FL\n"), "in:6: up to here '#=GC RF' has 2"},
        {stockholm("a MEF\n#=GC RF ...\n"), "in:1: the alignment has no columns for a query"},
        {stockholm("a -E\n#=GC RF x.\n"), "in:1: the alignment has no letters in the query's columns"},
        {stockholm("a MEF\n") + stockholm("a ACGU\nb AC-U\n"), "in:4: this is an alignment of DNA or RNA"},
        {"CLUSTAL W\n\na MEF\nb ME\n", "in:4: row 'b': it has 2 columns"},
        {">a\nMEF\n>b\nM\nE\n>c\nMEF\n", "in:3: row 'b': it has 2 columns, but the first row has 3"},
        {">a\nMEF\n>b\n-kEF\n>c\nMEF\n>d\nMEF\n>e\nMk", "in:9: row 'e': it has 1 capitals and '-'"},
        {">a\nMEF\n>b\n", "in:3: row 'b': it has 0 columns"},
        {">a\n---\n>b\nMEF\n", "in:1: the alignment has no columns for a query"},
        {">a\nMEF>b\nMEF\n", "in:2: row 'a': '>' cannot be part"},
        {">a\nMEF\n# remark\nMEF\n", "in:4: a row must begin with a '>' header"},
        {">a\nMEF\n\0\0\0>b\nMEF\n"s, "in:3: there is a zero byte"},
        {"@a\nACGT\n+\nIIII\n", "in: this file holds reads"},
        {"\nLast position-specific scoring matrix computed\n", "in: this is a PSSM as a table"},
        {"HMMER3/f\n", "in: this is a HMMER profile"},
    };
    for (const auto& [text, message] : cases) EXPECT_MENTIONS(refusal_of(text), message);
}

TEST(ProfileReader, AStatedProteinMayLookLikeDna) {
    EXPECT_EQ(families_in(stockholm("a GAGAGS\n"), {.is_protein = true}), "a=GAGAGS: GAGAGS\n");
}

TEST(ProfileReader, LimitsHold) {
    const std::string text = stockholm("a MEFLWHIP\nb M-------\nc M-------\nd M-------\n");
    EXPECT_EQ(refusal_of(text, {.limits = {.rows = 4, .columns = 8, .cells = 32, .bytes = 32}}), "");
    EXPECT_MENTIONS(refusal_of(text, {.limits = {.rows = 3}}), "in:5: row 'd': the alignment has more than");
    EXPECT_MENTIONS(refusal_of(text, {.limits = {.columns = 7}}), "limit of 7 columns");
    EXPECT_MENTIONS(refusal_of(text, {.limits = {.cells = 31}}), "limit of 31 letters and gaps");
    EXPECT_MENTIONS(refusal_of(text, {.limits = {.bytes = 31}}), "limit of 31 cells in the query's columns");
    EXPECT_MENTIONS(refusal_of(text, {.limits = {.bytes = 10}}), "limit of 10 bytes");
}

// Rows of runs, which may be longer than one packed code holds. The first row's letters are not like DNA.
std::vector<std::string> random_rows(std::mt19937& random) {
    const std::size_t width = 1 + random() % 700;
    std::vector<std::string> rows(1 + random() % 8);
    for (std::string& row : rows) {
        while (row.size() < width) {
            row.append(random() % (random() % 8 == 0 ? 300 : 3), "-."[random() % 2]);
            for (int n = random() % 9; n > 0; --n) row += "EFILPQWY"[random() % 8];
        }
        row.resize(width);
    }
    rows.front()[random() % width] = 'E';
    return rows;
}

std::string as_a3m_row(const std::string& row, const std::string& first) {
    std::string text;
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (input::is_upper(first[i]))
            text += row[i] == '.' ? '-' : row[i];
        else if (input::is_upper(row[i]))
            text += lower_case(row[i]);
    }
    return text;
}

// A3M's row in the manner of families_in().
std::string as_shown(const std::string& row) {
    const auto is_capital = [](char c) { return input::is_upper(c); };
    const auto begin = std::ranges::find_if(row, is_capital);
    if (begin == row.end()) return "";
    std::string span(begin, std::find_if(row.rbegin(), row.rend(), is_capital).base());
    std::ranges::replace_if(span, input::is_lower, 'x');
    return " " + std::string(std::count(row.begin(), begin, '-'), '.') + span;
}

TEST(ProfileReader, EveryFormatGivesTheSameFamily) {
    for (unsigned seed = 0; seed < 200; ++seed) {
        std::mt19937 random(seed);
        const std::vector<std::string> rows = random_rows(random);
        std::string fasta, a3m = "#A3M#\n", blocks, expected = "r0=" + as_a3m_row(rows[0], rows[0]) + ":";
        for (std::size_t i = 0; i < rows.size(); ++i) {
            fasta += fmt::format(">r{}\n{}\n", i, rows[i]);
            a3m += fmt::format(">r{}\n{}\n", i, as_a3m_row(rows[i], rows[0]));
            expected += as_shown(as_a3m_row(rows[i], rows[0]));
        }
        const std::size_t wrap = 1 + random() % 250;
        for (std::size_t begin = 0; begin < rows[0].size(); begin += wrap, blocks += '\n')
            for (std::size_t i = 0; i < rows.size(); ++i)
                blocks += fmt::format("r{} {}\n", i, rows[i].substr(begin, wrap));
        for (const std::string& text : {fasta, a3m, stockholm(blocks), "CLUSTAL W\n" + blocks})
            ASSERT_EQ(families_in(text), expected + "\n") << "seed " << seed;
    }
}

}  // namespace
}  // namespace strandline::testing
