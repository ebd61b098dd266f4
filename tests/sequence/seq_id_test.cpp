// The expected identifiers are what BLAST+ 2.12 prints.
#include "sequence/seq_id.hpp"

#include <gtest/gtest.h>

namespace strandline {
namespace {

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

TEST(SeqId, ShowsTheIdThatBlastChoosesAmongSeveral) {
    EXPECT_EQ(names("gnl|a|b|lcl|c"), "c c c");
    EXPECT_EQ(names("ref|NP_1.1||gb|A1|"), "gb|A1| A1 A1");
    EXPECT_EQ(names("gb|A1||emb|C1.1|"), "emb|C1.1| C1 C1.1");
    EXPECT_EQ(names("pdb|1ABC|gi|4"), "gi|4|pdb|1ABC|  1ABC 1ABC");
    EXPECT_EQ(names("gi|9|gi|10"), "gi|9 9 9");
}

TEST(SeqId, AWordIsSpeltWithoutItsTagWhereThatLosesNothing) {
    const auto respelt = [](std::string_view word) {
        return id_word_of(split_id_word(word, Alphabet::protein).ids, Alphabet::protein);
    };
    EXPECT_EQ(respelt("ref|WP_000002.1|"), "WP_000002.1");
    EXPECT_EQ(respelt("pdb|1ABC|a"), "1ABC_a");
    EXPECT_EQ(respelt("lcl|12"), "12");
    for (const char* word :
         {"lcl|WP_000002.1", "lcl|1ABC", "lcl|a[1]", "a|b", "gb|WP_000002.1|", "tr|P12345|", "gi|5",
          "pir|A1.2|N", "gnl|dbSNP|rs1|x", "pdb|1ABC||gi|4", "gb|A1|gb|gi|4"})
        EXPECT_EQ(respelt(word), word);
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
