// Format 15, BLAST's single-file JSON: a whole report for each query.
#include <algorithm>
#include <cmath>

#include "report/blast_record.hpp"
#include "report/formats.hpp"
#include "report/json_writer.hpp"
#include "report/labels.hpp"
#include "report/numbers.hpp"
#include "report/pieces.hpp"
#include "report/text.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline {
namespace {

std::vector<std::string> subject_file_ids(const ReportContext& context) {
    std::vector<std::string> ids;
    if (!context.is_subject_file) return ids;
    for (const std::uint64_t subject : context.subjects->in_input_order())
        ids.push_back(context.subjects->catalog().has_parsed_id(subject)
                          ? std::string(subject_label(subject, ids.size(), context).versioned())
                          : "Subject_" + std::to_string(ids.size() + 1));
    return ids;
}

// What is open between two queries, and in a query's "results".
constexpr std::string_view kAroundQueries = "}]", kInResults = "}]}}}";

// The results of a query are one search, or a list with an entry for each round.
enum class ResultLayout { search, bl2seq, iterations };

ResultLayout layout_of(const ReportContext& context) {
    if (context.is_subject_file) return ResultLayout::bl2seq;
    return reporting_program(context).starts_with("psi") ? ResultLayout::iterations : ResultLayout::search;
}

// The report of each query lists the subjects of a file again.
Section json_section(const ReportContext& context) {
    const std::size_t listed = context.is_subject_file ? context.subjects->totals().count : 0;
    return {.per_query = 1024 + 32 * listed, .per_alignment = 1024, .per_column = 3};
}

class JsonReporter final : public TextReporter {
public:
    JsonReporter(ReportContext context, const ByteSink& out)
        : TextReporter({json_section(context)}, out),
          context_(std::move(context)),
          mode_(context_.options.mode),
          subject_ids_(subject_file_ids(context_)),
          layout_(layout_of(context_)),
          around_rounds_(std::string(kInResults) + (layout_ == ResultLayout::search ? "" : "]")),
          around_hits_(around_rounds_ + (layout_ == ResultLayout::iterations ? "}}]" : "}]")) {
        std::string text;
        JsonWriter json(text, JsonWriter::Layout::indented);
        json.begin_object();
        json.begin_array("BlastOutput2");
        emit(text);
    }

    void finish() override {
        std::string text;
        JsonWriter json(text, JsonWriter::Layout::indented);
        json.resume(kAroundQueries, false);
        json.end(2);
        emit(text + '\n');
    }

private:
    void append(std::string& out, const Piece& piece) const override {
        JsonWriter json(out, JsonWriter::Layout::indented);
        if (piece.opens_section()) {
            if (shows_rounds(context_) && piece.result.round > 1) {
                json.resume(around_rounds_, false);
            } else {
                json.resume(kAroundQueries, piece.earlier_queries == 0);
                open_report(json);
            }
            open_search(json, piece.result);
        } else {
            json.resume(around_hits_ + (piece.begin.hsp > 0 ? "}]" : ""), false);
        }
        for (const HitPart& part : piece.parts()) {
            if (part.opens_hit()) open_hit(json, part.hit, part.rank + 1);
            for (std::size_t i = part.begin; i < part.end; ++i) write_hsp(json, part.hit.hsps[i], i + 1);
            if (part.closes_hit()) json.end(2);
        }
        if (piece.closes_section()) close_search(json, piece.result);
    }

    void open_report(JsonWriter& json) const {
        json.begin_object();
        json.begin_object("report");
        json.text("program", reporting_program(context_));
        json.text("version", blast_banner(context_));
        json.text("reference", kProducer);
        write_target(json);
        write_parameters(json);
        json.begin_object("results");
        if (layout_ != ResultLayout::search)
            json.begin_array(layout_ == ResultLayout::bl2seq ? "bl2seq" : "iterations");
    }

    void open_search(JsonWriter& json, const QueryResult& result) const {
        if (layout_ == ResultLayout::iterations) {
            json.begin_object();
            json.integer("iter_num", result.round);
        }
        json.begin_object(layout_ == ResultLayout::bl2seq ? "" : "search");
        const RecordName name = query_record_name(result, context_);
        json.text("query_id", name.id);
        if (!name.title.empty()) json.text("query_title", name.title);
        json.integer("query_len", result.query.letters.size());
        json.begin_array("hits");
    }

    void close_search(JsonWriter& json, const QueryResult& result) const {
        json.end();
        write_statistics(json, result);
        if (result.hits.empty()) json.text("message", "No hits found");
        json.end(layout_ == ResultLayout::iterations ? 2 : 1);
        if (result.is_last_round) json.end(around_rounds_.size() - kAroundQueries.size());
    }

    void write_target(JsonWriter& json) const {
        json.begin_object("search_target");
        if (context_.is_subject_file) {
            json.begin_array("subjects");
            for (const std::string& id : subject_ids_) json.text({}, id);
            json.end();
        } else {
            json.text("db", printable(context_.database_name));
        }
        json.end();
    }

    void write_parameters(JsonWriter& json) const {
        const SearchOptions& options = context_.options;
        const RecordParameters values = record_parameters(options);
        json.begin_object("params");
        if (!options.scoring.matrix_name.empty()) json.text("matrix", matrix_label(options.scoring));
        json.real("expect", options.evalue);
        if (options.scoring.matrix_name.empty()) {
            json.integer("sc_match", options.scoring.match);
            json.integer("sc_mismatch", options.scoring.mismatch);
        }
        json.integer("gap_open", values.gap_open);
        json.integer("gap_extend", values.gap_extend);
        json.text("filter", values.filter);
        if (options.composition != CompositionMode::none)
            json.integer("cbs", static_cast<int>(options.composition));
        if (translates_query(mode_)) json.integer("query_gencode", options.query_code);
        if (translates_subjects(mode_)) json.integer("db_gencode", options.subject_code);
        json.end();
    }

    void open_hit(JsonWriter& json, const Hit& hit, std::size_t number) const {
        json.begin_object();
        json.integer("num", number);
        json.begin_array("description");
        const std::vector<TaxonId> taxa = taxa_of_labels(hit, context_);
        for (auto taxon = taxa.begin(); const RecordName& name : subject_record_names(hit, context_)) {
            json.begin_object();
            json.text("id", name.id);
            if (!context_.is_subject_file || (hit.has_parsed_id && name.accession != name.id))
                json.text("accession", name.accession);
            json.text("title", name.title);
            write_organism(json, *taxon++);
            json.end();
        }
        json.end();
        json.integer("len", hit.length);
        json.begin_array("hsps");
    }

    void write_organism(JsonWriter& json, TaxonId id) const {
        if (id != kNoTaxon) json.integer("taxid", id);
        if (const Taxon* taxon = find_taxon(id, context_); taxon && !taxon->name.empty())
            json.text("sciname", printable(taxon->name));
    }

    void write_hsp(JsonWriter& json, const Hsp& hsp, std::size_t number) const {
        json.begin_object();
        json.integer("num", number);
        json.real("bit_score", hsp.bits);
        json.integer("score", hsp.score);
        json.real("evalue", shown_evalue(hsp.evalue));
        json.integer("identity", hsp.identities);
        if (mode_ != SearchMode::blastn) json.integer("positive", hsp.positives);
        write_side(json, "query_", hsp.query, hsp.query_frame);
        write_side(json, "hit_", hsp.subject, hsp.subject_frame);
        json.integer("align_len", hsp.length());
        json.integer("gaps", hsp.gaps);
        json.text("qseq", hsp.query_row);
        json.text("hseq", hsp.subject_row);
        json.text("midline", midline(hsp, context_.options));
        json.end();
    }

    void write_side(JsonWriter& json, const std::string& prefix, Interval range, int frame) const {
        const Ends ends = record_ends(range, frame, mode_);
        json.integer(prefix + "from", ends.first);
        json.integer(prefix + "to", ends.last);
        if (mode_ == SearchMode::blastn)
            json.text(prefix + "strand", frame < 0 ? "Minus" : "Plus");
        else if (frame != 0)
            json.integer(prefix + "frame", frame);
    }

    void write_statistics(JsonWriter& json, const QueryResult& result) const {
        constexpr double kLargestInteger = 9e18;
        json.begin_object("stat");
        if (!context_.is_subject_file) {
            json.integer("db_num", shown_size(context_).count);
            json.integer("db_len", shown_size(context_).letters);
        }
        json.integer("hsp_len", result.length_adjustment);
        json.integer("eff_space", std::llround(std::min(result.effective_space, kLargestInteger)));
        json.real("kappa", result.parameters.k);
        json.real("lambda", result.parameters.lambda);
        json.real("entropy", result.parameters.entropy);
        json.end();
    }

    ReportContext context_;
    SearchMode mode_;
    std::vector<std::string> subject_ids_;
    ResultLayout layout_;
    std::string around_rounds_, around_hits_;  // What is open between two of each.
};

}  // namespace

std::unique_ptr<Reporter> make_json_reporter(const OutputFormat& /*format*/, const ReportContext& context,
                                             const ByteSink& out) {
    return std::make_unique<JsonReporter>(context, out);
}

}  // namespace strandline
