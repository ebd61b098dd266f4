// Format 5, BLAST's XML. Some parsers read it line by line, so the layout is BLAST's too.
#include <fmt/core.h>

#include <cmath>
#include <concepts>

#include "report/blast_record.hpp"
#include "report/formats.hpp"
#include "report/labels.hpp"
#include "report/numbers.hpp"
#include "report/text.hpp"
#include "scoring/statistics.hpp"

namespace strandline {
namespace {

std::string real(double value) { return std::isnan(value) ? "NaN" : fmt::format("{:g}", value); }
std::string definition(const RecordName& name) {
    return name.title.empty() ? "No definition line" : xml_escaped(name.title);
}

// Appends the children of one element, whose names all begin with its own.
struct Children {
    std::string& out;
    std::string_view indent, parent;

    void add(std::string_view name, std::string_view text) const {
        out.append(indent).append("<").append(parent).append("_").append(name).append(">").append(text);
        out.append("</").append(parent).append("_").append(name).append(">\n");
    }
    void add(std::string_view name, std::integral auto value) const { add(name, std::to_string(value)); }
};

class XmlReporter final : public Reporter {
public:
    XmlReporter(ReportContext context, OutputFile& out)
        : context_(std::move(context)),
          out_(out),
          statistics_(find_statistics(context_.options.scoring).value_or(Statistics{})) {}

    void write(const QueryResult& result) override {
        if (!has_begun_) append_preamble(result);
        text_ += "<Iteration>\n";
        const Children iteration{text_, "  ", "Iteration"};
        iteration.add("iter-num", result.number + 1);
        append_query(iteration, result);
        text_ += "<Iteration_hits>\n";
        for (std::size_t i = 0; i < result.hits.size(); ++i) append_hit(result.hits[i], i + 1);
        text_ += "</Iteration_hits>\n";
        append_statistics(result);
        if (result.hits.empty()) iteration.add("message", "No hits found");
        text_ += "</Iteration>\n";
        hand_over();
    }

    void finish() override {
        if (!has_begun_) append_preamble({});
        text_ += "</BlastOutput_iterations>\n</BlastOutput>\n\n";
        hand_over();
    }

private:
    void hand_over() {
        out_.write(text_);
        text_.clear();
    }

    // It names the first query, so it cannot be written before that one.
    void append_preamble(const QueryResult& first) {
        has_begun_ = true;
        text_ +=
            "<?xml version=\"1.0\"?>\n<!DOCTYPE BlastOutput PUBLIC \"-//NCBI//NCBI BlastOutput/EN\" "
            "\"http://www.ncbi.nlm.nih.gov/dtd/NCBI_BlastOutput.dtd\">\n<BlastOutput>\n";
        const Children output{text_, "  ", "BlastOutput"};
        output.add("program", program_name(context_.options.mode));
        output.add("version", blast_banner(context_.options.mode));
        output.add("reference", kProducer);
        output.add("db", context_.is_subject_file ? "" : xml_escaped(printable(context_.database_name)));
        append_query(output, first);
        append_parameters();
        text_ += "<BlastOutput_iterations>\n";
    }

    void append_query(const Children& parent, const QueryResult& result) const {
        const RecordName name = query_record_name(result, context_);
        parent.add("query-ID", xml_escaped(name.id));
        parent.add("query-def", definition(name));
        parent.add("query-len", result.query.letters.size());
    }

    void append_parameters() {
        const Scoring& scoring = context_.options.scoring;
        const RecordParameters values = record_parameters(context_.options);
        text_ += "  <BlastOutput_param>\n    <Parameters>\n";
        const Children parameters{text_, "      ", "Parameters"};
        if (!scoring.matrix_name.empty()) parameters.add("matrix", xml_escaped(matrix_label(scoring)));
        parameters.add("expect", real(context_.options.evalue));
        if (scoring.matrix_name.empty()) {
            parameters.add("sc-match", scoring.match);
            parameters.add("sc-mismatch", scoring.mismatch);
        }
        parameters.add("gap-open", values.gap_open);
        parameters.add("gap-extend", values.gap_extend);
        parameters.add("filter", values.filter);
        text_ += "    </Parameters>\n  </BlastOutput_param>\n";
    }

    void append_hit(const Hit& hit, std::size_t number) {
        const std::vector<RecordName> names = subject_record_names(hit, context_);
        RecordName name = names.front();
        for (std::size_t i = 1; i < names.size(); ++i)
            name.title += " >" + names[i].id + ' ' + names[i].title;
        text_ += "<Hit>\n";
        const Children fields{text_, "  ", "Hit"};
        fields.add("num", number);
        fields.add("id", xml_escaped(name.id));
        fields.add("def", definition(name));
        fields.add("accession", xml_escaped(name.accession));
        fields.add("len", hit.length);
        text_ += "  <Hit_hsps>\n";
        for (std::size_t i = 0; i < hit.hsps.size(); ++i) append_hsp(hit.hsps[i], i + 1);
        text_ += "  </Hit_hsps>\n</Hit>\n";
    }

    void append_hsp(const Hsp& hsp, std::size_t number) {
        const Ends query = record_ends(hsp.query, hsp.query_frame, context_.options.mode);
        const Ends subject = record_ends(hsp.subject, hsp.subject_frame, context_.options.mode);
        text_ += "    <Hsp>\n";
        const Children fields{text_, "      ", "Hsp"};
        fields.add("num", number);
        fields.add("bit-score", real(hsp.bits));
        fields.add("score", hsp.score);
        fields.add("evalue", real(shown_evalue(hsp.evalue)));
        fields.add("query-from", query.first);
        fields.add("query-to", query.last);
        fields.add("hit-from", subject.first);
        fields.add("hit-to", subject.last);
        fields.add("query-frame", hsp.query_frame);
        fields.add("hit-frame", hsp.subject_frame);
        fields.add("identity", hsp.identities);
        fields.add("positive", hsp.positives);
        fields.add("gaps", hsp.gaps);
        fields.add("align-len", hsp.length());
        fields.add("qseq", hsp.query_row);
        fields.add("hseq", hsp.subject_row);
        fields.add("midline", midline(hsp, context_.options.scoring.matrix));
        text_ += "    </Hsp>\n";
        hand_over();
    }

    void append_statistics(const QueryResult& result) {
        text_ += "  <Iteration_stat>\n    <Statistics>\n";
        const Children fields{text_, "      ", "Statistics"};
        fields.add("db-num", context_.is_subject_file ? 0 : context_.subjects->subject_count());
        fields.add("db-len", context_.is_subject_file ? 0 : context_.subjects->letter_count());
        fields.add("hsp-len", result.length_adjustment);
        fields.add("eff-space", fmt::format("{:.0f}", result.effective_space));
        fields.add("kappa", fmt::format("{:.15g}", statistics_.k));
        fields.add("lambda", fmt::format("{:.15g}", statistics_.lambda));
        fields.add("entropy", fmt::format("{:.15g}", statistics_.entropy));
        text_ += "    </Statistics>\n  </Iteration_stat>\n";
    }

    ReportContext context_;
    OutputFile& out_;
    Statistics statistics_;
    std::string text_;
    bool has_begun_ = false;
};

}  // namespace

std::unique_ptr<Reporter> make_xml_reporter(const OutputFormat& /*format*/, const ReportContext& context,
                                            OutputFile& out) {
    return std::make_unique<XmlReporter>(context, out);
}

}  // namespace strandline
