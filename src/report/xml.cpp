// Format 5, BLAST's XML. Some parsers read it line by line, so the layout is BLAST's too.
#include <fmt/format.h>

#include <cmath>
#include <concepts>

#include "report/blast_record.hpp"
#include "report/formats.hpp"
#include "report/labels.hpp"
#include "report/numbers.hpp"
#include "report/pieces.hpp"
#include "report/text.hpp"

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

class XmlReporter final : public TextReporter {
public:
    XmlReporter(ReportContext context, const ByteSink& out)
        : TextReporter({{.per_query = 1024, .per_alignment = 1024, .per_column = 3}}, out),
          context_(std::move(context)) {}

    void finish() override {
        std::string text;
        if (queries_written() == 0) append_preamble(text, {});
        emit(text + "</BlastOutput_iterations>\n</BlastOutput>\n\n");
    }

private:
    void append(std::string& out, const Piece& piece) const override {
        const QueryResult& result = piece.result;
        const Children iteration{out, "  ", "Iteration"};
        if (piece.opens_section()) {
            if (piece.earlier_queries == 0) append_preamble(out, result);
            out += "<Iteration>\n";
            // psiblast counts on through the rounds of all queries.
            iteration.add("iter-num", (shows_rounds(context_) ? piece.earlier_queries : result.number) + 1);
            append_query(iteration, result);
            out += "<Iteration_hits>\n";
        }
        for (const HitPart& part : piece.parts()) {
            if (part.opens_hit()) open_hit(out, part.hit, part.rank + 1);
            for (std::size_t i = part.begin; i < part.end; ++i) append_hsp(out, part.hit.hsps[i], i + 1);
            if (part.closes_hit()) out += "  </Hit_hsps>\n</Hit>\n";
        }
        if (!piece.closes_section()) return;
        out += "</Iteration_hits>\n";
        append_statistics(out, result);
        if (result.hits.empty()) iteration.add("message", "No hits found");
        out += "</Iteration>\n";
    }

    // It names the first query, so it cannot be written before that one.
    void append_preamble(std::string& out, const QueryResult& first) const {
        out +=
            "<?xml version=\"1.0\"?>\n<!DOCTYPE BlastOutput PUBLIC \"-//NCBI//NCBI BlastOutput/EN\" "
            "\"http://www.ncbi.nlm.nih.gov/dtd/NCBI_BlastOutput.dtd\">\n<BlastOutput>\n";
        const Children output{out, "  ", "BlastOutput"};
        output.add("program", reporting_program(context_));
        output.add("version", blast_banner(context_));
        output.add("reference", kProducer);
        output.add("db", context_.is_subject_file ? "" : xml_escaped(printable(context_.database_name)));
        append_query(output, first);
        append_parameters(out);
        out += "<BlastOutput_iterations>\n";
    }

    void append_query(const Children& parent, const QueryResult& result) const {
        const RecordName name = query_record_name(result, context_);
        parent.add("query-ID", xml_escaped(name.id));
        parent.add("query-def", definition(name));
        parent.add("query-len", result.query.letters.size());
    }

    void append_parameters(std::string& out) const {
        const Scoring& scoring = context_.options.scoring;
        const RecordParameters values = record_parameters(context_.options);
        out += "  <BlastOutput_param>\n    <Parameters>\n";
        const Children parameters{out, "      ", "Parameters"};
        if (!scoring.matrix_name.empty()) parameters.add("matrix", xml_escaped(matrix_label(scoring)));
        parameters.add("expect", real(context_.options.evalue));
        if (scoring.matrix_name.empty()) {
            parameters.add("sc-match", scoring.match);
            parameters.add("sc-mismatch", scoring.mismatch);
        }
        parameters.add("gap-open", values.gap_open);
        parameters.add("gap-extend", values.gap_extend);
        parameters.add("filter", values.filter);
        out += "    </Parameters>\n  </BlastOutput_param>\n";
    }

    void open_hit(std::string& out, const Hit& hit, std::size_t number) const {
        const std::vector<RecordName> names = subject_record_names(hit, context_);
        RecordName name = names.front();
        for (std::size_t i = 1; i < names.size(); ++i)
            name.title += " >" + names[i].id + ' ' + names[i].title;
        out += "<Hit>\n";
        const Children fields{out, "  ", "Hit"};
        fields.add("num", number);
        fields.add("id", xml_escaped(name.id));
        fields.add("def", definition(name));
        fields.add("accession", xml_escaped(name.accession));
        fields.add("len", hit.length);
        out += "  <Hit_hsps>\n";
    }

    void append_hsp(std::string& out, const Hsp& hsp, std::size_t number) const {
        const Ends query = record_ends(hsp.query, hsp.query_frame, context_.options.mode);
        const Ends subject = record_ends(hsp.subject, hsp.subject_frame, context_.options.mode);
        out += "    <Hsp>\n";
        const Children fields{out, "      ", "Hsp"};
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
        fields.add("midline", midline(hsp, context_.options));
        out += "    </Hsp>\n";
    }

    void append_statistics(std::string& out, const QueryResult& result) const {
        out += "  <Iteration_stat>\n    <Statistics>\n";
        const Children fields{out, "      ", "Statistics"};
        fields.add("db-num", context_.is_subject_file ? 0 : shown_size(context_).count);
        fields.add("db-len", context_.is_subject_file ? 0 : shown_size(context_).letters);
        fields.add("hsp-len", result.length_adjustment);
        fields.add("eff-space", fmt::format("{:.0f}", result.effective_space));
        fields.add("kappa", fmt::format("{:.15g}", result.parameters.k));
        fields.add("lambda", fmt::format("{:.15g}", result.parameters.lambda));
        fields.add("entropy", fmt::format("{:.15g}", result.parameters.entropy));
        out += "    </Statistics>\n  </Iteration_stat>\n";
    }

    ReportContext context_;
};

}  // namespace

std::unique_ptr<Reporter> make_xml_reporter(const OutputFormat& /*format*/, const ReportContext& context,
                                            const ByteSink& out) {
    return std::make_unique<XmlReporter>(context, out);
}

}  // namespace strandline
