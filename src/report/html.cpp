// The web page: the viewer in page/, then the search and each query as JSON in a script element of its own.
// page/hits.js reads them, and parses a query's only when it is shown.
#include <fmt/format.h>

#include <algorithm>

#include "html_page.hpp"
#include "report/advice.hpp"
#include "report/formats.hpp"
#include "report/json_writer.hpp"
#include "report/labels.hpp"
#include "report/measures.hpp"
#include "report/numbers.hpp"
#include "report/pieces.hpp"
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

// Of hits, or of sites.
std::uint64_t shown_count(const QueryResult& result, const SearchOptions& options) {
    return options.max_mismatches ? result.alignment_count() : result.hits.size();
}

class HtmlReporter final : public TextReporter {
public:
    HtmlReporter(ReportContext context, const ByteSink& out)
        : TextReporter({{.per_query = 256, .per_alignment = 128, .per_column = 2}}, out),
          context_(std::move(context)) {
        std::string text(kHtmlPage);
        append_search(text);
        emit(text);
    }

    void write(std::span<const QueryResult> results, ThreadPool& pool) override {
        is_shared_.clear();
        for (const QueryResult& result : results)
            is_shared_.push_back(shares_query_letters(result, context_.options.mode));
        TextReporter::write(results, pool);
    }

    void finish() override { emit("</body>\n</html>\n"); }

private:
    void append(std::string& out, const Piece& piece) const override {
        const QueryResult& result = piece.result;
        const SearchMode mode = context_.options.mode;
        const bool is_shared = is_shared_[piece.earlier_queries - queries_written()];
        JsonWriter json(out, JsonWriter::Layout::compact);
        if (piece.opens_section()) {
            std::string name = query_label(result, context_).display();
            if (shows_rounds(context_)) name += fmt::format(" (round {})", result.round);
            out += fmt::format(
                R"(<script type="application/json" data-query="{}" data-length="{}" data-hits="{}">)",
                xml_escaped(name), result.query.letters.size(), shown_count(result, context_.options));
            json.begin_object();
            if (is_shared) json.text("letters", decode(result.query.letters, query_alphabet(mode)));
            json.integer("cut", result.cut);
            json.integer("capped", result.capped);
            json.integer("tooShort", result.too_short);
            json.integer("mayWantSites", may_want_sites(result, context_.options));
            json.integer("mayWantLoci", may_want_loci(result, context_.options));
            json.begin_array("hits");
        } else {
            json.resume(piece.begin.hsp > 0 ? "}]]" : "}]", false);
        }
        for (const HitPart& part : piece.parts()) {
            if (part.opens_hit()) open_hit(json, part.hit);
            for (const Hsp& hsp : part.hsps()) write_hsp(json, hsp, is_shared);
            if (part.closes_hit()) json.end();
        }
        if (!piece.closes_section()) return;
        json.end(2);
        out += "</script>\n";
    }

    void append_search(std::string& out) const {
        const SearchOptions& options = context_.options;
        const auto [open, extend] = shown_gap_costs(options.scoring);
        out += R"(<script type="application/json" id="search">)";
        JsonWriter json(out, JsonWriter::Layout::compact);
        json.begin_object();
        json.text("version", STRANDLINE_VERSION);
        json.text("mode", program_name(options.mode));
        json.text("database", database_title(context_));
        json.integer("sequences", context_.subjects->reported_size().count);
        json.integer("letters", context_.subjects->reported_size().letters);
        json.text("matrix", printable(options.scoring.matrix_name));
        json.integer("match", options.scoring.match);
        json.integer("mismatch", options.scoring.mismatch);
        json.real("gapOpen", open);
        json.real("gapExtend", extend);
        json.integer("perLocus", options.per_locus);
        if (options.max_mismatches) json.integer("maxMismatches", *options.max_mismatches);
        const ScoreMatrix& matrix = options.scoring.matrix;
        write_pairs(json, "positivePairs", [&](Letter a, Letter b) {
            return matrix.alphabet == Alphabet::protein && matrix.rows[a][b] > 0;
        });
        write_pairs(json, "matchingPairs",
                    [&](Letter a, Letter b) { return counts_as_identical(a, b, options); });
        json.end();
        out += "</script>\n";
    }

    // Those of a query's letter and a subject's that pass the test.
    template <class Test>
    void write_pairs(JsonWriter& json, std::string_view name, Test test) const {
        const std::string_view letters = letters_of(context_.options.scoring.matrix.alphabet);
        json.begin_array(name);
        for (std::size_t a = 0; a < letters.size(); ++a)
            for (std::size_t b = 0; b < letters.size(); ++b)
                if (test(a, b)) json.text({}, std::string{letters[a], letters[b]});
        json.end();
    }

    // Hits and alignments are arrays, not objects: a page may hold hundreds of thousands.
    void open_hit(JsonWriter& json, const Hit& hit) const {
        json.begin_array();
        json.text({}, subject_label(hit, context_).display());
        json.text({}, organism_label(hit, context_));
        json.integer({}, hit.length);
    }

    static void write_hsp(JsonWriter& json, const Hsp& hsp, bool is_query_shared) {
        const Ends query = query_ends(hsp), subject = subject_ends(hsp);
        json.begin_array();
        json.text({}, bits_text(hsp.bits));
        json.text({}, evalue_text(hsp.evalue, Precision::table));
        for (const std::int64_t value : std::initializer_list<std::int64_t>{
                 hsp.score, query.first, query.last, subject.first, subject.last, hsp.query_frame,
                 hsp.subject_frame, hsp.identities, hsp.positives, hsp.gaps})
            json.integer({}, value);
        json.text({}, hsp.subject_row);
        if (is_query_shared)
            write_gaps(json, hsp.query_row);
        else
            json.text({}, hsp.query_row);
        json.end();
    }

    // The first column and the length of each gap.
    static void write_gaps(JsonWriter& json, std::string_view row) {
        json.begin_array();
        for (std::size_t begin = 0, end = 0; (begin = row.find('-', end)) != std::string_view::npos;) {
            end = std::min(row.find_first_not_of('-', begin), row.size());
            json.integer({}, begin);
            json.integer({}, end - begin);
        }
        json.end();
    }

    ReportContext context_;
    std::vector<bool> is_shared_;  // For each of the results being written.
};

}  // namespace

std::unique_ptr<Reporter> make_html_reporter(const OutputFormat& /*format*/, const ReportContext& context,
                                             const ByteSink& out) {
    return std::make_unique<HtmlReporter>(context, out);
}

}  // namespace strandline
