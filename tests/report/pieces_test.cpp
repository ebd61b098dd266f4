// Formatting in pieces, on several threads.
#include "report/pieces.hpp"

#include "report/fixtures.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

// Queries with many hits, with many alignments in one hit, with few and with none.
class Pieces : public ReportTest {
protected:
    Pieces() {
        results.insert(results.end(), {results[0], results[0], results[1]});
        results[0].hits.resize(600, Hit(hit()));
        results[2].hits[0].hsps.resize(1200, Hsp(hit().hsps[0]));
        for (std::size_t i = 0; i < results.size(); ++i) results[i].number = i;
    }

    // A call's first task begins empty, so this moves the places where pieces end.
    std::string report_query_by_query(const OutputFormat& format) {
        OutputFile out(path);
        ThreadPool pool(1);
        const auto reporter = make_reporter(format, context, out.sink());
        for (const QueryResult& result : results) reporter->write({&result, 1}, pool);
        reporter->finish();
        out.commit();
        return folder.read("report");
    }
};

TEST_F(Pieces, NeitherThreadsNorCutsChangeTheBytes) {
    std::vector<OutputFormat> formats = {{.kind = FormatKind::alignments}};
    for (const char* name : {"0", "5", "6 std qcovs btop", "7", "10", "15", "17", "sam", "bam", "html",
                             "table", "table loci", "table sites", "paf", "bed", "gff"})
        formats.push_back(parse_output_format(name));
    for (const bool is_subject_file : {false, true}) {
        context.is_subject_file = is_subject_file;
        for (const OutputFormat& format : formats)
            EXPECT_TRUE(report(format, 4) == report_query_by_query(format)) << static_cast<int>(format.kind);
    }
}

TEST_F(Pieces, EachAlignmentComesOnceAndRoundsAreSmall) {
    constexpr Section kSection{.per_alignment = 20'000};
    std::vector<const Hsp*> expected, seen;
    for (const QueryResult& result : results)
        for (const Hit& hit : result.hits)
            for (const Hsp& hsp : hit.hsps) expected.push_back(&hsp);
    cut_into_rounds(results, 0, {&kSection, 1}, 1000, [&](FormatRound tasks) {
        const std::size_t before = seen.size();
        for (const FormatTask& task : tasks)
            for (const Piece& piece : task)
                for (const HitPart& part : piece.parts())
                    for (const Hsp& hsp : part.hsps()) seen.push_back(&hsp);
        EXPECT_LT((seen.size() - before) * kSection.per_alignment, 5'000'000);
    });
    EXPECT_TRUE(seen == expected);
}

class FailingReporter final : public TextReporter {
public:
    explicit FailingReporter(OutputFile& out) : TextReporter({{.per_alignment = 1000}}, out.sink()) {}
    void finish() override {}

private:
    void append(std::string& /*out*/, const Piece& piece) const override {
        if (piece.begin.hsp > 100) throw Error(Fault::output, "too large");
    }
};

TEST_F(Pieces, AnErrorReachesTheCaller) {
    OutputFile out(path);
    ThreadPool pool(4);
    try {
        FailingReporter(out).write(results, pool);
        FAIL();
    } catch (const Error& error) {
        EXPECT_EQ(error.fault(), Fault::output);
        EXPECT_STREQ(error.what(), "too large");
    }
}

}  // namespace
}  // namespace strandline
