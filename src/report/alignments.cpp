// The output of `strandline align`: each pair's names, then its alignments.
#include <fmt/core.h>

#include "report/alignment_text.hpp"
#include "report/formats.hpp"
#include "report/labels.hpp"

namespace strandline {
namespace {

class AlignmentsReporter final : public Reporter {
public:
    AlignmentsReporter(const OutputFormat& format, ReportContext context, OutputFile& out)
        : context_(std::move(context)), out_(out), line_length_(format.line_length) {}

    void write(const QueryResult& result) override {
        const SearchMode mode = context_.options.mode;
        const std::string query = fmt::format("Query: {} ({})\n", query_label(result, context_).display(),
                                              length_text(result.query.letters.size(), query_alphabet(mode)));
        if (result.hits.empty()) out_.write(query + "\n No alignments found.\n\n\n");
        for (const Hit& hit : result.hits) {
            out_.write(fmt::format("{}Sbjct: {} ({})\n\n", query, subject_label(hit, context_).display(),
                                   length_text(hit.length, subject_alphabet(mode))));
            for (const Hsp& hsp : hit.hsps) out_.write(alignment_text(hsp, context_.options, line_length_));
        }
    }

    void finish() override {}

private:
    ReportContext context_;
    OutputFile& out_;
    unsigned line_length_;
};

}  // namespace

std::unique_ptr<Reporter> make_alignments_reporter(const OutputFormat& format, const ReportContext& context,
                                                   OutputFile& out) {
    return std::make_unique<AlignmentsReporter>(format, context, out);
}

}  // namespace strandline
