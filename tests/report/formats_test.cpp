// The formats, on made-up results. The Python tests give real ones to other programs' parsers.
#include <htslib/sam.h>

#include <cmath>
#include <cstdlib>
#include <random>
#include <set>
#include <sstream>

#include "report/fixtures.hpp"
#include "report/measures.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

using Names = std::vector<std::string>;

TEST(OutputFormat, OnlyBlastDropsUnknownAndRepeatedColumns) {
    EXPECT_EQ(parse_output_format(" 6  qlen qlen ").columns, (Names{"qlen", "qlen"}));
    EXPECT_EQ(parse_output_format("6 qlen foo qlen slen evalue -slen", true).columns,
              (Names{"qlen", "evalue"}));
    EXPECT_EQ(parse_output_format("10 foo", true).columns, parse_output_format("6 std").columns);
    for (const char* text : {"", "6 foo", "11", "5 qseqid", "6 delim=", "17 XX", "sam SQ"})
        EXPECT_THROW(std::ignore = parse_output_format(text), Error) << text;
}

TEST(Coverage, EqualsTheCountOfCoveredLetters) {
    for (unsigned seed = 0; seed < 200; ++seed) {
        std::mt19937 random(seed);
        Hit hit;
        std::set<std::uint32_t> covered, unique, used;
        for (unsigned i = 0; i <= seed % 6; ++i) {
            const std::string row(1 + random() % 15, 'A');
            const Hsp hsp = make_hsp(row, row, random() % 40, random() % 40, random() % 2 == 0 ? 1 : -1);
            for (std::uint32_t k = 0; k < row.size(); ++k) {
                covered.insert(hsp.query.begin + k);
                if (used.insert(hsp.subject_frame > 0 ? hsp.subject.begin + k : hsp.subject.end - 1 - k)
                        .second)
                    unique.insert(hsp.query.begin + k);
            }
            hit.hsps.push_back(hsp);
        }
        ASSERT_EQ(covered_query_letters(hit), covered.size()) << "seed " << seed;
        ASSERT_EQ(uniquely_covered_query_letters(hit), unique.size()) << "seed " << seed;
    }
}

using Tabular = ReportTest;

TEST_F(Tabular, PrintsTheStandardColumns) {
    EXPECT_EQ(report("6"),
              "gene\tchr1\t66.667\t12\t1\t2\t3\t12\t111\t101\t1.50e-60\t37.2\n"
              "gene\tchr1\t100.000\t6\t0\t0\t10\t15\t501\t506\t1.50e-60\t37.2\n");
}

TEST_F(Tabular, PrintsDerivedColumns) {
    EXPECT_EQ(
        report("10 btop sstrand frames qcovhsp qcovs scovhsp staxids ssciname stitle"),
        "4-T-T2CA1G-1,minus,1/-1,50,65,1.1,0,N/A,chr1 a genome\n6,plus,1/1,30,65,0.6,0,N/A,chr1 a genome\n");
}

TEST_F(Tabular, CommentsOnEveryQuery) {
    EXPECT_EQ(
        report("7 qlen score"),
        "# BLASTN 2.12.0+\n# Query: gene one\n# Database: db\n# Fields: query length, score\n"
        "# 2 hits found\n20\t40\n20\t40\n"
        "# BLASTN 2.12.0+\n# Query: lonely\n# Database: db\n# 0 hits found\n# BLAST processed 2 queries\n");
}

TEST_F(Tabular, AddsAHeaderAndRowsWithoutHits) {
    hit().hsps.resize(1);
    hit().hsps[0].evalue = hit().hsps[0].bits = NAN;
    results[1].query.title = "";
    OutputFormat format = parse_output_format("6 qseqid sseqid qlen evalue bitscore");
    format.header = format.no_hit_rows = true;
    EXPECT_EQ(report(format),
              "qseqid\tsseqid\tqlen\tevalue\tbitscore\ngene\tchr1\t20\tNA\tNA\nQuery_2\tNA\t4\tNA\tNA\n");
}

TEST_F(Tabular, TheHeaderOfFormat7IsAComment) {
    OutputFormat format = parse_output_format("7 qlen slen");
    format.header = true;
    EXPECT_TRUE(report(format).starts_with("# qlen\tslen\n# BLASTN"));
}

TEST_F(Tabular, TitlesAddNoColumn) {
    hit().hsps.resize(1);
    hit().title = "a,b \"c\"\td;e";
    EXPECT_EQ(report("6 sseqid stitle"), "a,b\ta,b \"c\"   d;e\n");
    EXPECT_EQ(report("10 sseqid stitle slen"), "\"a,b\",\"a,b \"\"c\"\"   d;e\",1000\n");
    EXPECT_EQ(report("6 delim=; sseqid stitle"), "a,b;\"a,b \"\"c\"\"   d;e\"\n");
}

TEST_F(Tabular, ParsedIdsSplitMergedHeaders) {
    hit().hsps.resize(1);
    hit().title = "NC_000913.3 first\x01gi|5|gb|U12345.1| second";
    hit().has_parsed_id = true;
    EXPECT_EQ(report("10 sseqid saccver stitle sallacc sallgi salltitles"),
              "ref|NC_000913.3|,NC_000913.3,first,NC_000913;U12345,0;5,first<>second\n");
}

using Pairwise = ReportTest;

TEST_F(Pairwise, NumbersEveryRowEvenOneOfGaps) {
    hit().hsps = {make_hsp("ACG---TAC", "ACGTTTTCC", 2, 100, -1)};
    results.pop_back();
    EXPECT_EQ(report({.kind = FormatKind::alignments, .line_length = 3}),
              "Query: gene one (20 nt)\nSbjct: chr1 a genome (1,000 nt)\n\n"
              " Score = 37.2 bits (40),  Expect = 2e-60\n Identities = 5/9 (56%), Gaps = 3/9 (33%)\n"
              " Strand=Plus/Minus\n\n"
              "Query  3    ACG  5\n            |||\nSbjct  109  ACG  107\n\n"
              "Query  5    ---  5\n               \nSbjct  106  TTT  104\n\n"
              "Query  6    TAC  8\n            | |\nSbjct  103  TCC  101\n\n\n");
}

TEST_F(Pairwise, LimitsDescriptionsAndAlignmentsApart) {
    results[0].hits.push_back({0, "other", 50, hit().hsps});
    const std::string listed = report({.kind = FormatKind::pairwise, .descriptions = 2, .alignments = 1});
    EXPECT_TRUE(holds(listed, "\nother "));
    EXPECT_FALSE(holds(listed, ">other"));
    const std::string aligned = report({.kind = FormatKind::pairwise, .descriptions = 1, .alignments = 2});
    EXPECT_FALSE(holds(aligned, "\nother "));
    EXPECT_TRUE(holds(aligned, ">other"));
    EXPECT_TRUE(holds(aligned, "Query= lonely\n\nLength=4\n\n\n***** No hits found *****\n"));
}

using Structured = ReportTest;

TEST_F(Structured, AreWholeWithoutQueries) {
    results.clear();
    EXPECT_TRUE(
        report("5").ends_with("<BlastOutput_iterations>\n</BlastOutput_iterations>\n</BlastOutput>\n\n"));
    EXPECT_EQ(report("15"), "{\n  \"BlastOutput2\": [\n  ]\n}\n");
    EXPECT_TRUE(report("html").ends_with("</script>\n</body>\n</html>\n"));
}

TEST_F(Structured, MissingStatisticsAreStillNumbersOrNull) {
    hit().hsps[0].evalue = hit().hsps[0].bits = NAN;
    EXPECT_TRUE(holds(report("5"), "<Hsp_evalue>NaN</Hsp_evalue>"));
    EXPECT_TRUE(holds(report("15"), "\"evalue\": null,"));
}

class Sam : public ReportTest {
protected:
    // The first eleven fields and the tags AS and NM.
    static std::string records(const std::string& sam) {
        std::istringstream lines(sam);
        std::string text;
        for (std::string line; std::getline(lines, line);)
            if (!line.starts_with('@')) text += line.substr(0, line.find("\tPI:")) + '\n';
        return text;
    }
};

TEST_F(Sam, HasOnePrimaryRecordForEachQuery) {
    const std::string sam = report("sam");
    EXPECT_TRUE(holds(sam, "@SQ\tSN:other\tLN:50\n@SQ\tSN:chr1\tLN:1000\n"));
    EXPECT_TRUE(holds(sam, "\tXE:Z:1.50e-60\n"));
    EXPECT_EQ(records(sam),
              "gene\t16\tchr1\t101\t255\t8S1M1I4M2D4M2S\t*\t0\t0\tGCCCTTTTACCGGTACGTAA\t*\tAS:i:40\tNM:i:4\n"
              "gene\t256\tchr1\t501\t255\t9H6M5H\t*\t0\t0\tGGTAAA\t*\tAS:i:40\tNM:i:0\n"
              "lonely\t4\t*\t0\t0\t*\t*\t0\t0\tACGT\t*\n");
}

TEST_F(Sam, BlastsFormatMakesQueriesTheReferences) {
    const std::string sam = report("17 SQ");
    EXPECT_TRUE(holds(sam, "@SQ\tSN:gene\tLN:20\n@SQ\tSN:lonely\tLN:4\n"));
    EXPECT_EQ(records(sam),
              "chr1\t16\tgene\t3\t255\t889H4M2I4M1D1M100H\t*\t0\t0\tACGTTTACAGT\t*\tAS:i:40\tNM:i:4\n"
              "chr1\t256\tgene\t10\t255\t500H6M494H\t*\t0\t0\tGGTAAA\t*\tAS:i:40\tNM:i:0\n");
    EXPECT_TRUE(holds(report("17 SR"), "gene\t16\tchr1\t101\t255\t8H1M1I4M2D4M2H\t*\t0\t0\t*\t*\t"));
}

TEST_F(Sam, MendsForbiddenAndRepeatedNames) {
    subjects.in_input_order = {{"a(1)", 9}, {"b x", 1000}, {"b y", 1000}, {"b_2", 9}, {"*é", 9}};
    hit().input_position = 2;
    results[0].query.title = "@" + std::string(300, 'q');
    const std::string sam = report("sam");
    EXPECT_TRUE(holds(sam,
                      "@SQ\tSN:a_1_\tLN:9\tDS:a(1)\n@SQ\tSN:b\tLN:1000\n@SQ\tSN:b_3\tLN:1000\tDS:b\n"
                      "@SQ\tSN:b_2\tLN:9\n@SQ\tSN:___\tLN:9\tDS:*é\n"));
    EXPECT_TRUE(holds(sam, "\n_" + std::string(253, 'q') + "\t16\tb_3\t"));
}

TEST_F(Sam, SplitsClipsThatAreTooLongForOneOperation) {
    hit().length = 300'000'000;
    EXPECT_TRUE(holds(report("17"), "\t500H6M268435455H31564039H\t"));
}

TEST_F(Sam, BamKeepsACigarOfMoreThan65535Operations) {
    std::string query_row = "A", subject_row = "A";
    for (int i = 0; i < 40'000; ++i) {
        query_row += "CA";
        subject_row += "-A";
    }
    subjects.in_input_order[1].length = 50'000;
    results[0].query.letters = encode(query_row, Alphabet::dna);
    hit().hsps = {make_hsp(query_row, subject_row, 0, 0)};
    report("bam");
    const std::unique_ptr<htsFile, int (*)(htsFile*)> file(hts_open(path.c_str(), "r"), hts_close);
    const std::unique_ptr<sam_hdr_t, void (*)(sam_hdr_t*)> header(sam_hdr_read(file.get()), sam_hdr_destroy);
    const std::unique_ptr<bam1_t, void (*)(bam1_t*)> record(bam_init1(), bam_destroy1);
    ASSERT_GE(sam_read1(file.get(), header.get(), record.get()), 0);
    EXPECT_EQ(record->core.n_cigar, 80'001);
}

TEST_F(Sam, RefusesWhatItCannotHold) {
    subjects.in_input_order[1].length = 3'000'000'000;
    hit().hsps = {make_hsp("TTAC", "TTAC", 0, 2'900'000'000)};
    EXPECT_TRUE(holds(report("sam"), "\tchr1\t2900000001\t"));
    EXPECT_THROW(report("bam"), Error);
    context.options.mode = SearchMode::tblastn;
    EXPECT_THROW(report("sam"), Error);
}

TEST_F(Sam, AnUnfinishedBamHasNoEndMarker) {
    const std::string whole = report("bam"), marker = whole.substr(whole.size() - 28);
    const testing::ScratchFolder folder;
    OutputFile out(folder.path("part.bam"));
    auto reporter = make_reporter(parse_output_format("bam"), context, out.sink());
    ThreadPool pool(1);
    reporter->write(std::vector(5000, results[0]), pool);
    reporter.reset();
    out.commit();
    const std::string part = folder.read("part.bam");
    EXPECT_TRUE(part.starts_with("\x1f\x8b"));
    EXPECT_FALSE(part.ends_with(marker));
}

TEST_F(Sam, ReportsAFullDisk) {
    for (const char* format : {"sam", "bam", "17"}) {
        OutputFile full("/dev/full");
        make_reporter(parse_output_format(format), context, full.sink())->finish();
        EXPECT_THROW(full.commit(), Error) << format;
    }
}

}  // namespace
}  // namespace strandline
