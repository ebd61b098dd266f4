// The output of `strandline align`: each pair's names, then its alignments.
#include <fmt/format.h>

#include "report/alignment_text.hpp"
#include "report/formats.hpp"
#include "report/labels.hpp"
#include "report/pieces.hpp"

namespace strandline {
namespace {

class AlignmentsReporter final : public TextReporter {
public:
    AlignmentsReporter(const OutputFormat& format, ReportContext context, const ByteSink& out)
        : TextReporter({alignment_section(format.line_length)}, out),
          context_(std::move(context)),
          line_length_(format.line_length) {}

    void finish() override {}

private:
    void append(std::string& out, const Piece& piece) const override {
        const QueryResult& result = piece.result;
        const SearchMode mode = context_.options.mode;
        const std::string query = fmt::format("Query: {} ({})\n", query_label(result, context_).display(),
                                              length_text(result.query.letters.size(), query_alphabet(mode)));
        if (result.hits.empty()) out += query + "\n No alignments found.\n\n\n";
        for (const HitPart& part : piece.parts()) {
            if (part.opens_hit())
                out += fmt::format("{}Sbjct: {} ({})\n\n", query, subject_label(part.hit, context_).display(),
                                   length_text(part.hit.length, subject_alphabet(mode)));
            for (const Hsp& hsp : part.hsps()) append_alignment(out, hsp, context_.options, line_length_);
        }
    }

    ReportContext context_;
    unsigned line_length_;
};

}  // namespace

std::unique_ptr<Reporter> make_alignments_reporter(const OutputFormat& format, const ReportContext& context,
                                                   const ByteSink& out) {
    return std::make_unique<AlignmentsReporter>(format, context, out);
}

}  // namespace strandline
