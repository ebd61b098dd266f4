#include <gtest/gtest.h>

#include "profile/reading.hpp"

namespace strandline::testing {
namespace {

const std::string kUbiquitin = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDG";

TEST(ProfileDetection, FirstLinesNameTheFormat) {
    EXPECT_EQ(format_of("# STOCKHOLM 1.0\n"), ProfileFormat::stockholm);
    EXPECT_EQ(format_of("\xef\xbb\xbf\r\n# from Pfam\r\n# STOCKHOLM 1.0\r\n"), ProfileFormat::stockholm);
    EXPECT_EQ(format_of("CLUSTAL O(1.2.4) multiple sequence alignment\n"), ProfileFormat::clustal);
    EXPECT_EQ(format_of("MUSCLE (3.8) multiple sequence alignment\n"), ProfileFormat::clustal);
    EXPECT_EQ(format_of("#A3M#\n>a\nMEEF\n"), ProfileFormat::a3m);
    EXPECT_EQ(format_of("#2,2\t1,3\n>101\t102\nMEEF\n"), ProfileFormat::a3m);
}

TEST(ProfileDetection, A3mShowsInItsRowsOrItsName) {
    const std::string plain = ">a\nMEEFL\n>b\nMEEYL\n";
    EXPECT_EQ(format_of(">a\nMEEFL\n>b\n-EkkEYL\n"), ProfileFormat::a3m);
    EXPECT_EQ(format_of(">ss_conf\n99999\n>a\nMEEFL\n>b\n-EkkEYL\n"), ProfileFormat::a3m);
    EXPECT_EQ(format_of(">lone\nWHIPPY\n#a\n>a\nMEEFL\n>b\n-EkkEYL\n"), ProfileFormat::a3m);
    EXPECT_EQ(format_of(">a\n" + kUbiquitin + "\n>b\n" + std::string(kUbiquitin).insert(9, "pp")),
              ProfileFormat::a3m);
    EXPECT_EQ(format_of(plain + '\0' + plain), ProfileFormat::a3m);
    for (const char* name : {"x.a3m", "x.A3M.gz", "x.a3m.zst"})
        EXPECT_EQ(format_of(plain, name), ProfileFormat::a3m) << name;
    EXPECT_EQ(format_of(plain, "x.a3m.fa"), std::nullopt);
}

TEST(ProfileDetection, TheFirstInsertionMayComeLate) {
    std::string text = ">a\n" + kUbiquitin + "\n";
    while (text.size() < 1'000'000) text += ">b\n-" + kUbiquitin.substr(1) + "\n";
    EXPECT_EQ(format_of(text), std::nullopt);
    EXPECT_EQ(format_of(text + ">c\nMk" + kUbiquitin.substr(1) + "\n"), ProfileFormat::a3m);
}

TEST(ProfileDetection, OtherFastaStaysSequences) {
    const std::vector<std::string> files = {
        "",
        ">one\nMEEFkkLW\n",
        ">aligned\nME--EFL\n>b\n-EkkEYL\n",
        ">dotted\nME..EFL\n>b\n-EkkEYL\n",
        ">peptides\nSIINFEKL\n>b\nGILGFVFT\n>c\nNLVPMVAT\n",
        ">flanked\nSIINFEKL\n>b\nkGILGFVFTr\n>c\nrNLVPMVAT\n",
        ">modified\nSIINFEKL\n>b\nGILsGFVFT\n",
        ">tagged\n" + kUbiquitin + "\n>b\n" + kUbiquitin + "hhhhhh\n",
        ">repeats\nMqqq" + kUbiquitin + "\n>b\nMqqqqqq" + kUbiquitin + "\n",
        ">masked\n" + kUbiquitin + "\n>b\nWWqqqq" + kUbiquitin.substr(0, kUbiquitin.size() - 2) + "\n",
        ">few_fit\nMEEFL\n>b\n-EkkEYL\n>c\nMEEF\n>d\nWHIPPY\n",
        ">dna\nACGTACGT\n>b\n-CGttTACGT\n",
        "@read\nMEEFL\n+\n>IIII\n@b\n-EkEFL\n+\n>IIIII\n",
        "#1 remark\n>a\nMEEFL\n",
        "MUSCLE proteins\n>a\nMEEFL\n",
    };
    for (const std::string& text : files) EXPECT_EQ(format_of(text), std::nullopt) << text;
}

TEST(ProfileDetection, AStatedTypeRulesOutOnlyA3m) {
    EXPECT_EQ(format_of("#A3M#\n>a\nMEEFL\n>b\n-EkkEYL\n", "x.a3m", false), std::nullopt);
    EXPECT_EQ(format_of("# STOCKHOLM 1.0\n", "in", false), ProfileFormat::stockholm);
}

}  // namespace
}  // namespace strandline::testing
