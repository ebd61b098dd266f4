#include <gtest/gtest.h>

#include <sstream>

#include "report/fixtures.hpp"

namespace strandline {
namespace {

class TableFormat : public ReportTest {
protected:
    std::string at_width(std::size_t width, const std::string& format = "table") {
        context.screen.width = width;
        return report(format);
    }

    static Hsp match(std::uint32_t length, std::uint32_t query_begin, std::uint32_t subject_begin,
                     int subject_frame = 1) {
        Hsp hsp = make_hsp(std::string(length, 'A'), std::string(length, 'A'), query_begin, subject_begin,
                           subject_frame);
        hsp.score = static_cast<int>(length);
        return hsp;
    }

    void make_contig(std::size_t length) {
        results.resize(1);
        results[0].query.letters.resize(length);
        results[0].hits = {{0, "twice", 900, {match(900, 5000, 0), match(450, 100, 0, -1)}},
                           {1, "allele", 900, {match(890, 4990, 0)}},
                           {2, "repeats", 100'000, {match(200, 2000, 0), match(190, 2005, 700)}}};
    }
};

TEST_F(TableFormat, ShowsWhereHitsLie) {
    results[0].cut = true;
    EXPECT_EQ(at_width(80),
              "gene one (20 nt)\n"
              "  #  Subject                       Bits  E-value  Ident  Cover  On query\n"
              "  1  [2x] chr1 a genome            37.2    2e-60    67%    65%  ..==========....\n"
              "  More subjects match; raise --top.\n\nlonely (4 nt)\n  No hits.\n"
              "  For its sites, try --max-mismatches.\n\n");
}

TEST_F(TableFormat, ShowsEveryLocusOfALongQueryInOrder) {
    make_contig(1'000'000);
    EXPECT_EQ(at_width(80),
              "gene one (1,000,000 nt)\n"
              "  #  Subject                           On query Strand  Ident  Subj.cov  E-value\n"
              "  1  twice                              101-550      -   100%       50%    2e-60\n"
              "  2  [2x] repeats                     2001-2200      +   100%       <1%    2e-60\n"
              "  3  twice                            5001-5900      +   100%      100%    2e-60\n"
              "     allele                           4991-5880      +   100%       99%    2e-60\n\n");
    EXPECT_TRUE(holds(at_width(40), "  1  twice         101-550      -   100%\n"));
    EXPECT_TRUE(holds(at_width(80, "table subjects"), "<1%  =..."));
}

TEST_F(TableFormat, ALargeAlignmentHidesNoLocusWithinIt) {
    make_contig(20'000);
    results[0].hits.insert(results[0].hits.begin(), {3, "plasmid", 20'000, {match(20'000, 0, 0)}});
    const std::string table = at_width(80);
    for (const char* range : {"1-20000", "101-550", "2001-2200", "5001-5900"})
        EXPECT_TRUE(holds(table, range));
}

TEST_F(TableFormat, AQueryOfMiddleLengthIsLongIfItsBestHitIsASmallPart) {
    make_contig(6000);
    EXPECT_TRUE(holds(at_width(80), "Strand"));
    hit().hsps = {match(5000, 0, 0)};
    EXPECT_TRUE(holds(at_width(80), "Cover"));
}

TEST_F(TableFormat, ShowsEachSiteOfAPrimer) {
    results.resize(1);
    hit().hsps = {match(20, 0, 99), match(20, 0, 900, -1)};
    hit().hsps[0].query_row[3] = 'R';
    hit().hsps[1].identities = 18;
    EXPECT_EQ(at_width(60, "table sites"),
              "gene one (20 nt)\n"
              "  #  Subject                    On subject Strand Mismatches\n"
              "  1  chr1 a genome                 100-119      +          0\n"
              "     chr1 a genome                 901-920      -          2\n\n");
}

TEST_F(TableFormat, LeadsALocusWithItsLowestEvalueAndShortensAHugeScore) {
    make_contig(20'000);
    Hsp& allele = results[0].hits[1].hsps[0];
    allele.evalue /= 10;
    allele.bits = 180'300;
    const std::string table = at_width(100);
    EXPECT_NE(table.find("3  allele"), std::string::npos) << table;
    EXPECT_NE(table.find(" 180k "), std::string::npos) << table;
}

TEST_F(TableFormat, FitsEveryWidth) {
    hit().title = results[0].query.title = "start" + std::string(300, 'x') + " end";
    hit().hsps[0].bits = 1e6;
    hit().hsps[0].subject = {4'000'000'000, 4'000'000'011};
    results[0].cut = results[0].capped = results[1].too_short = true;
    for (const char* format : {"table subjects", "table loci", "table sites"}) {
        for (std::size_t width = 40; width < 220; width += 7) {
            std::istringstream lines(at_width(width, format));
            for (std::string line; std::getline(lines, line);) ASSERT_LE(line.size(), width) << line;
        }
        const std::string table = at_width(80, format), rows = table.substr(table.find("  1  "));
        EXPECT_TRUE(holds(rows, "startx"));
        EXPECT_TRUE(holds(rows, "x end "));
    }
}

}  // namespace
}  // namespace strandline
