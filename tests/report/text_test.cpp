// Text, numbers and identifiers. The expected identifiers and numbers are what BLAST+ 2.12 prints.
#include "report/text.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "report/numbers.hpp"
#include "sequence/seq_id.hpp"

namespace strandline {
namespace {

TEST(Printable, KeepsUtf8AndReadsOtherBytesAsLatin1) {
    EXPECT_EQ(printable("β-lactamase 酵素 🧬 <&>"), "β-lactamase 酵素 🧬 <&>");
    EXPECT_EQ(printable("caf\xe9 \xe8"), "café è");
    EXPECT_EQ(printable("\xc0\xaf"), "À¯");            // An over-long '/'.
    EXPECT_EQ(printable("\xed\xa0\xa1"), "í\u00a0¡");  // A surrogate.
    EXPECT_EQ(printable("cut \xe9\xa1"), "cut é¡");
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

TEST(Fitted, CountsColumnsNotBytes) {
    EXPECT_EQ(fitted("café", 6), "café  ");
    EXPECT_EQ(fitted("abcdef", 6), "abcdef");
    EXPECT_EQ(fitted("abcdefg", 6), "abc...");
    EXPECT_EQ(fitted("酵素酵素", 6), "酵... ");
    EXPECT_EQ(fitted("abc", 2), "..");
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

std::string names(std::string_view word, Alphabet alphabet = Alphabet::protein) {
    const SeqId id = parse_seq_id(word, alphabet);
    return id.fault.empty() ? id.seqid + ' ' + id.accession + ' ' + id.versioned : "refused";
}

TEST(SeqId, ReadsTaggedForms) {
    EXPECT_EQ(names("sp|P12345.2|AATM_RABIT"), "sp|P12345.2|AATM_RABIT P12345 P12345.2");
    EXPECT_EQ(names("gi|129295|ref|NP_000001.2|"), "gi|129295|ref|NP_000001.2| NP_000001 NP_000001.2");
    EXPECT_EQ(names("GB|aaa1.1"), "gb|aaa1.1| AAA1 AAA1.1");
    EXPECT_EQ(names("gnl|mydb|id7"), "gnl|mydb|id7 mydb:id7 mydb:id7");
    EXPECT_EQ(names("pdb|1ABC|A"), "pdb|1ABC|A 1ABC_A 1ABC_A");
    EXPECT_EQ(names("pir||A12345"), "pir||A12345 A12345 A12345");
    EXPECT_EQ(names("pat|US|123456|7"), "pat|US|123456|7 US123456_7 US123456_7");
    EXPECT_EQ(names("gi|99|lcl|foo"), "gi|99|foo foo foo");
    EXPECT_EQ(names("lcl|loc1"), "loc1 loc1 loc1");
    EXPECT_EQ(names("lcl|a|gb|X1.1|"), "gb|X1.1| X1 X1.1");
    EXPECT_EQ(parse_seq_id("gi|13|sp|P1|N_X", Alphabet::protein).gi, 13);
    EXPECT_EQ(parse_seq_id("gi|13|sp|P1|N_X", Alphabet::protein).name, "N_X");
}

TEST(SeqId, KnowsBareAccessionsOfItsOwnAlphabet) {
    EXPECT_EQ(names("WP_000002.1"), "ref|WP_000002.1| WP_000002 WP_000002.1");
    EXPECT_EQ(names("A0A024R162"), "sp|A0A024R162| A0A024R162 A0A024R162");
    EXPECT_EQ(names("CAA12345.1"), "emb|CAA12345.1| CAA12345 CAA12345.1");
    EXPECT_EQ(names("1abc_a"), "pdb|1abc|a 1abc_a 1abc_a");
    EXPECT_EQ(names("NC_000913.3"), "NC_000913.3 NC_000913.3 NC_000913.3");
    EXPECT_EQ(names("NC_000913.3", Alphabet::dna), "ref|NC_000913.3| NC_000913 NC_000913.3");
    EXPECT_EQ(names("NZ_CP012345.1", Alphabet::dna), "ref|NZ_CP012345.1| NZ_CP012345 NZ_CP012345.1");
    EXPECT_EQ(names("AB123456", Alphabet::dna), "dbj|AB123456| AB123456 AB123456");
    for (const char* word : {"contig_1", "1234", "a|b", "a|b|", "sp|", "gene1.1", "ZZ123456"})
        EXPECT_TRUE(parse_seq_id(word, Alphabet::dna).is_local) << word;
}

TEST(SeqId, RefusesWhatMakeblastdbRefuses) {
    for (const char* word :
         {"", "a|b|c", "lcl|a|b", "gb|X1.x|", "sp|P1|N|extra", "gi|abc", "gnl|x", "é1", "a[1]"})
        EXPECT_EQ(names(word), "refused") << word;
    EXPECT_NE(names(std::string(50, 'a')), "refused");
    EXPECT_EQ(names(std::string(51, 'a')), "refused");
}

}  // namespace
}  // namespace strandline
