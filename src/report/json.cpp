// Format 15, BLAST's single-file JSON: a whole report for each query.
#include <algorithm>
#include <cmath>

#include "report/blast_record.hpp"
#include "report/formats.hpp"
#include "report/json_writer.hpp"
#include "report/labels.hpp"
#include "report/numbers.hpp"
#include "report/text.hpp"
#include "scoring/statistics.hpp"

namespace strandline {
namespace {

std::vector<std::string> subject_file_ids(const ReportContext& context) {
    std::vector<std::string> ids;
    if (!context.is_subject_file) return ids;
    for (const std::uint64_t subject : subjects_in_input_order(*context.subjects)) {
        const std::string title = context.parse_subject_ids ? context.subjects->title(subject) : "";
        ids.emplace_back(subject_label(title, ids.size(), context).versioned());
    }
    return ids;
}

class JsonReporter final : public Reporter {
public:
    JsonReporter(ReportContext context, OutputFile& out)
        : context_(std::move(context)),
          mode_(context_.options.mode),
          out_(out),
          json_(out, JsonWriter::Layout::indented),
          statistics_(find_statistics(context_.options.scoring).value_or(Statistics{})),
          subject_ids_(subject_file_ids(context_)) {
        json_.begin_object();
        json_.begin_array("BlastOutput2");
    }

    void write(const QueryResult& result) override {
        json_.begin_object();
        json_.begin_object("report");
        json_.text("program", program_name(mode_));
        json_.text("version", blast_banner(mode_));
        json_.text("reference", kProducer);
        write_target();
        write_parameters();
        json_.begin_object("results");
        if (context_.is_subject_file) json_.begin_array("bl2seq");
        write_search(context_.is_subject_file ? "" : "search", result);
        if (context_.is_subject_file) json_.end();
        json_.end(3);
    }

    void finish() override {
        json_.end(2);
        out_.write("\n");
    }

private:
    void write_target() {
        json_.begin_object("search_target");
        if (context_.is_subject_file) {
            json_.begin_array("subjects");
            for (const std::string& id : subject_ids_) json_.text({}, id);
            json_.end();
        } else {
            json_.text("db", printable(context_.database_name));
        }
        json_.end();
    }

    void write_parameters() {
        const SearchOptions& options = context_.options;
        const RecordParameters values = record_parameters(options);
        json_.begin_object("params");
        if (!options.scoring.matrix_name.empty()) json_.text("matrix", matrix_label(options.scoring));
        json_.real("expect", options.evalue);
        if (options.scoring.matrix_name.empty()) {
            json_.integer("sc_match", options.scoring.match);
            json_.integer("sc_mismatch", options.scoring.mismatch);
        }
        json_.integer("gap_open", values.gap_open);
        json_.integer("gap_extend", values.gap_extend);
        json_.text("filter", values.filter);
        if (options.composition != CompositionMode::none)
            json_.integer("cbs", static_cast<int>(options.composition));
        if (translates_query(mode_)) json_.integer("query_gencode", options.query_code);
        if (translates_subjects(mode_)) json_.integer("db_gencode", options.subject_code);
        json_.end();
    }

    void write_search(std::string_view key, const QueryResult& result) {
        const RecordName name = query_record_name(result, context_);
        json_.begin_object(key);
        json_.text("query_id", name.id);
        if (!name.title.empty()) json_.text("query_title", name.title);
        json_.integer("query_len", result.query.letters.size());
        json_.begin_array("hits");
        for (std::size_t i = 0; i < result.hits.size(); ++i) write_hit(result.hits[i], i + 1);
        json_.end();
        write_statistics(result);
        if (result.hits.empty()) json_.text("message", "No hits found");
        json_.end();
    }

    void write_hit(const Hit& hit, std::size_t number) {
        json_.begin_object();
        json_.integer("num", number);
        json_.begin_array("description");
        for (const RecordName& name : subject_record_names(hit, context_)) {
            json_.begin_object();
            json_.text("id", name.id);
            if (!context_.is_subject_file || (context_.parse_subject_ids && name.accession != name.id))
                json_.text("accession", name.accession);
            json_.text("title", name.title);
            json_.end();
        }
        json_.end();
        json_.integer("len", hit.length);
        json_.begin_array("hsps");
        for (std::size_t i = 0; i < hit.hsps.size(); ++i) write_hsp(hit.hsps[i], i + 1);
        json_.end(2);
    }

    void write_hsp(const Hsp& hsp, std::size_t number) {
        json_.begin_object();
        json_.integer("num", number);
        json_.real("bit_score", hsp.bits);
        json_.integer("score", hsp.score);
        json_.real("evalue", shown_evalue(hsp.evalue));
        json_.integer("identity", hsp.identities);
        if (mode_ != SearchMode::blastn) json_.integer("positive", hsp.positives);
        write_side("query_", hsp.query, hsp.query_frame);
        write_side("hit_", hsp.subject, hsp.subject_frame);
        json_.integer("align_len", hsp.length());
        json_.integer("gaps", hsp.gaps);
        json_.text("qseq", hsp.query_row);
        json_.text("hseq", hsp.subject_row);
        json_.text("midline", midline(hsp, context_.options.scoring.matrix));
        json_.end();
    }

    void write_side(const std::string& prefix, Interval range, int frame) {
        const Ends ends = record_ends(range, frame, mode_);
        json_.integer(prefix + "from", ends.first);
        json_.integer(prefix + "to", ends.last);
        if (mode_ == SearchMode::blastn)
            json_.text(prefix + "strand", frame < 0 ? "Minus" : "Plus");
        else if (frame != 0)
            json_.integer(prefix + "frame", frame);
    }

    void write_statistics(const QueryResult& result) {
        constexpr double kLargestInteger = 9e18;
        json_.begin_object("stat");
        if (!context_.is_subject_file) {
            json_.integer("db_num", context_.subjects->subject_count());
            json_.integer("db_len", context_.subjects->letter_count());
        }
        json_.integer("hsp_len", result.length_adjustment);
        json_.integer("eff_space", std::llround(std::min(result.effective_space, kLargestInteger)));
        json_.real("kappa", statistics_.k);
        json_.real("lambda", statistics_.lambda);
        json_.real("entropy", statistics_.entropy);
        json_.end();
    }

    ReportContext context_;
    SearchMode mode_;
    OutputFile& out_;
    JsonWriter json_;
    Statistics statistics_;
    std::vector<std::string> subject_ids_;
};

}  // namespace

std::unique_ptr<Reporter> make_json_reporter(const OutputFormat& /*format*/, const ReportContext& context,
                                             OutputFile& out) {
    return std::make_unique<JsonReporter>(context, out);
}

}  // namespace strandline
