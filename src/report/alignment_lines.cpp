#include "report/alignment_lines.hpp"

#include <utility>

#include "report/pieces.hpp"

namespace strandline {
namespace {

class LineReporter final : public TextReporter {
public:
    LineReporter(LineWriter append_line, ReportContext context, const ByteSink& out)
        : TextReporter({{.per_alignment = 256, .per_column = 1}}, out),
          append_line_(std::move(append_line)),
          context_(std::move(context)) {}

    void finish() override {}

private:
    void append(std::string& out, const Piece& piece) const override {
        const Label query = query_label(piece.result, context_);
        for (const HitPart& part : piece.parts()) {
            const Label subject = subject_label(part.hit, context_);
            for (const Hsp& hsp : part.hsps()) {
                append_line_(out, {context_, piece.result, query, &part.hit, &subject, &hsp});
                out += '\n';
            }
        }
    }

    LineWriter append_line_;
    ReportContext context_;
};

}  // namespace

std::unique_ptr<Reporter> make_line_reporter(LineWriter append_line, const ReportContext& context,
                                             const ByteSink& out) {
    return std::make_unique<LineReporter>(std::move(append_line), context, out);
}

}  // namespace strandline
