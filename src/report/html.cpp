// The web page: the viewer in page/, then the search and each query as JSON in a script element of its own.
// page/report.js reads them, and parses a query's only when it is shown.
#include <fmt/core.h>

#include <algorithm>

#include "html_page.hpp"
#include "report/formats.hpp"
#include "report/json_writer.hpp"
#include "report/labels.hpp"
#include "report/measures.hpp"
#include "report/numbers.hpp"
#include "report/text.hpp"

namespace strandline {
namespace {

// Whether the query's letters, given once, take less room than its rows in all the alignments.
bool shares_query_letters(const QueryResult& result, SearchMode mode) {
    std::uint64_t aligned = 0;
    for (const Hit& hit : result.hits)
        for (const Hsp& hsp : hit.hsps) aligned += hsp.length();
    return !translates_query(mode) && aligned > result.query.letters.size();
}

class HtmlReporter final : public Reporter {
public:
    HtmlReporter(ReportContext context, OutputFile& out)
        : context_(std::move(context)), out_(out), json_(out, JsonWriter::Layout::compact) {
        out_.write(kHtmlPage);
        write_search();
    }

    void write(const QueryResult& result) override {
        const SearchMode mode = context_.options.mode;
        out_.write(
            fmt::format(R"(<script type="application/json" data-query="{}" data-length="{}" data-hits="{}">)",
                        xml_escaped(query_label(result, context_).display()), result.query.letters.size(),
                        result.hits.size()));
        const bool is_shared = shares_query_letters(result, mode);
        json_.begin_object();
        if (is_shared) json_.text("letters", decode(result.query.letters, query_alphabet(mode)));
        json_.integer("cut", result.cut);
        json_.integer("capped", result.capped);
        json_.integer("tooShort", result.too_short);
        json_.begin_array("hits");
        for (const Hit& hit : result.hits) write_hit(hit, result.query.letters.size(), is_shared);
        json_.end(2);
        out_.write("</script>\n");
    }

    void finish() override { out_.write("</body>\n</html>\n"); }

private:
    void write_search() {
        const SearchOptions& options = context_.options;
        const auto [open, extend] = shown_gap_costs(options.scoring);
        out_.write(R"(<script type="application/json" id="search">)");
        json_.begin_object();
        json_.text("version", STRANDLINE_VERSION);
        json_.text("mode", program_name(options.mode));
        json_.text("database", database_title(context_));
        json_.integer("sequences", context_.subjects->subject_count());
        json_.integer("letters", context_.subjects->letter_count());
        json_.text("matrix", printable(options.scoring.matrix_name));
        json_.integer("match", options.scoring.match);
        json_.integer("mismatch", options.scoring.mismatch);
        json_.real("gapOpen", open);
        json_.real("gapExtend", extend);
        write_positive_pairs(options.scoring.matrix);
        json_.end();
        out_.write("</script>\n");
    }

    void write_positive_pairs(const ScoreMatrix& matrix) {
        const std::string_view letters = letters_of(matrix.alphabet);
        json_.begin_array("positivePairs");
        for (std::size_t a = 0; a < letters.size(); ++a)
            for (std::size_t b = 0; b < letters.size(); ++b)
                if (matrix.alphabet == Alphabet::protein && matrix.rows[a][b] > 0)
                    json_.text({}, std::string{letters[a], letters[b]});
        json_.end();
    }

    // Hits and alignments are arrays, not objects: a page may hold hundreds of thousands.
    void write_hit(const Hit& hit, std::uint64_t query_length, bool is_query_shared) {
        json_.begin_array();
        json_.text({}, subject_label(hit, context_).display());
        json_.integer({}, hit.length);
        json_.integer({}, whole_percent(covered_query_letters(hit), query_length));
        for (const Hsp& hsp : hit.hsps) write_hsp(hsp, is_query_shared);
        json_.end();
    }

    void write_hsp(const Hsp& hsp, bool is_query_shared) {
        const Ends query = query_ends(hsp), subject = subject_ends(hsp);
        json_.begin_array();
        json_.text({}, bits_text(hsp.bits));
        json_.text({}, evalue_text(hsp.evalue, Precision::table));
        for (const std::int64_t value : std::initializer_list<std::int64_t>{
                 hsp.score, query.first, query.last, subject.first, subject.last, hsp.query_frame,
                 hsp.subject_frame, hsp.identities, hsp.positives, hsp.gaps})
            json_.integer({}, value);
        json_.text({}, hsp.subject_row);
        if (is_query_shared)
            write_gaps(hsp.query_row);
        else
            json_.text({}, hsp.query_row);
        json_.end();
    }

    // The first column and the length of each gap.
    void write_gaps(std::string_view row) {
        json_.begin_array();
        for (std::size_t begin = 0, end = 0; (begin = row.find('-', end)) != std::string_view::npos;) {
            end = std::min(row.find_first_not_of('-', begin), row.size());
            json_.integer({}, begin);
            json_.integer({}, end - begin);
        }
        json_.end();
    }

    ReportContext context_;
    OutputFile& out_;
    JsonWriter json_;
};

}  // namespace

std::unique_ptr<Reporter> make_html_reporter(const OutputFormat& /*format*/, const ReportContext& context,
                                             OutputFile& out) {
    return std::make_unique<HtmlReporter>(context, out);
}

}  // namespace strandline
