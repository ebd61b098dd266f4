// Text and numbers. The expected numbers are what BLAST+ 2.12 prints.
#include "report/text.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "report/numbers.hpp"

namespace strandline {
namespace {

TEST(Printable, KeepsUtf8AndReadsOtherBytesAsLatin1) {
    EXPECT_EQ(printable("β-lactamase 酵素 🧬 <&>"), "β-lactamase 酵素 🧬 <&>");
    EXPECT_EQ(printable("caf\xe9 \xe8"), "café è");
    EXPECT_EQ(printable("\xc0\xaf"), "À¯");            // An over-long '/'.
    EXPECT_EQ(printable("\xed\xa0\xa1"), "í\u00a0¡");  // A surrogate.
    EXPECT_EQ(printable("cut \xe9\xa1"), "cut é¡");
    EXPECT_EQ(printable("\xf4\xa1\xa1\xa1"), "ô¡¡¡");  // Beyond U+10FFFF.
}

TEST(Printable, ReplacesControls) {
    EXPECT_EQ(printable("a\tb\x01z"), "a   b z");
    EXPECT_EQ(printable(std::string("\r\n\x1b\x7f\0\x9b", 6)), "������");
    EXPECT_EQ(printable("\u0085\u2028\uffff"), "���");
}

TEST(Printable, LeavesItsOwnOutputAlone) {
    std::mt19937 random(1);
    for (int round = 0; round < 20'000; ++round) {
        std::string bytes(random() % 8, ' ');
        for (char& c : bytes) c = static_cast<char>(random());
        const std::string clean = printable(bytes);
        ASSERT_EQ(printable(clean), clean) << "round " << round;
        for (const unsigned char c : clean)
            ASSERT_TRUE(c >= ' ' && c != 0x7f && c < 0xf5) << "round " << round;
    }
}

TEST(Abridged, KeepsBothEnds) {
    EXPECT_EQ(abridged("abcdefghijkl", 12), "abcdefghijkl");
    EXPECT_EQ(abridged("abcdefghijklm", 12), "abcdef...klm");
    EXPECT_EQ(abridged("a long list of drugs blaSHV-18", 21), "a long li...blaSHV-18");
    EXPECT_EQ(abridged("酵素酵素酵素酵素", 12), "酵素酵...素");
    EXPECT_EQ(abridged("abcdefghijklm", 6), "abc...");
}

TEST(Fitted, CountsColumnsNotBytes) {
    EXPECT_EQ(fitted("café", 6), "café  ");
    EXPECT_EQ(fitted("abcdef", 6), "abcdef");
    EXPECT_EQ(fitted("abcdefg", 6), "abc...");
    EXPECT_EQ(fitted("酵素酵素", 6), "酵... ");
    EXPECT_EQ(fitted("abc", 2), "..");
    EXPECT_EQ(fitted("🧬β♀", 5), "🧬β♀ ");
    EXPECT_EQ(fitted("e\u0301", 3), "e\u0301 ");  // A combining mark counts as one.
}

TEST(Numbers, EvaluesAreRoundedAsInBlast) {
    const std::vector<std::pair<double, std::string>> cases = {
        {9e-181, "0.0"},    {1.1e-180, "1.10e-180"}, {0.00089, "8.90e-04"},
        {0.00091, "0.001"}, {0.0994, "0.099"},       {0.5, "0.50"},
        {9.94, "9.9"},      {1234.4, "1234"},        {NAN, "NA"}};
    for (const auto& [evalue, text] : cases) EXPECT_EQ(evalue_text(evalue, Precision::table), text);
    EXPECT_EQ(evalue_text(7.83e-12, Precision::pairwise), "8e-12");
    EXPECT_EQ(evalue_text(1.7e308, Precision::table).size(), 309);
}

TEST(Numbers, BitScoresAreRoundedAsInBlast) {
    const std::vector<std::pair<double, std::string>> cases = {
        {6.5, " 6.5"}, {40.43, "40.4"}, {99.95, "99"}, {249.98, "249"}, {123456, "1.235e+05"}, {NAN, "NA"}};
    for (const auto& [bits, text] : cases) EXPECT_EQ(bits_text(bits), text);
}

TEST(Numbers, OnlyTheWholeIsAHundredPerCent) {
    EXPECT_EQ(whole_percent(999, 1000), 99);
    EXPECT_EQ(whole_percent(1000, 1000), 100);
    EXPECT_EQ(whole_percent(1, 8), 13);
    EXPECT_EQ(with_commas(999), "999");
    EXPECT_EQ(with_commas(1'234'567), "1,234,567");
}

}  // namespace
}  // namespace strandline
