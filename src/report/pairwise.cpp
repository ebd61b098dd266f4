// Format 0, BLAST's report for reading. Titles are not wrapped as BLAST's are: a wrapped line could pass for
// one of the report's own, and parsers do not join the lines faithfully.
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "report/alignment_text.hpp"
#include "report/formats.hpp"
#include "report/labels.hpp"
#include "report/numbers.hpp"
#include "report/text.hpp"
#include "scoring/statistics.hpp"

namespace strandline {
namespace {

constexpr std::size_t kTitleWidth = 68;

std::span<const Hit> first_hits(const QueryResult& result, std::optional<std::uint64_t> limit) {
    return std::span(result.hits)
        .first(std::min<std::uint64_t>(result.hits.size(), limit.value_or(UINT64_MAX)));
}

// Biopython and BioPerl take a line that begins with such a word for the start of a report or a query.
bool resembles_keyword(const Label& label) {
    const std::string_view id = label.versioned();
    std::string lower(id);
    for (char& c : lower) c = static_cast<char>(c | 0x20);
    return id.starts_with("Query=") || id.starts_with("<?xml") || lower.find("blast") != std::string::npos;
}

std::string parameter_lines(const Statistics& statistics) {
    return fmt::format("Lambda      K        H\n{:#8.3g} {:#8.3g} {:#8.3g} \n\n", statistics.lambda,
                       statistics.k, statistics.entropy);
}

std::string statistics_lines(Scoring scoring) {
    const std::optional<Statistics> used = find_statistics(scoring);
    if (!used) return "";
    if (scoring.gaps == kNoGaps) return parameter_lines(*used) + '\n';
    scoring.gaps = kNoGaps;
    const std::optional<Statistics> ungapped = find_statistics(scoring);
    return (ungapped ? parameter_lines(*ungapped) + "Gapped\n" : "") + parameter_lines(*used);
}

class PairwiseReporter final : public Reporter {
public:
    PairwiseReporter(OutputFormat format, ReportContext context, OutputFile& out)
        : format_(std::move(format)),
          context_(std::move(context)),
          out_(out),
          statistics_(statistics_lines(context_.options.scoring)) {}

    void write(const QueryResult& result) override {
        const std::string title = query_label(result, context_).display();
        // Biopython takes a query whose title mentions BLAST for the start of a report, so make it one.
        if (!has_begun_ || title.find("BLAST") != std::string::npos) write_preamble();
        has_begun_ = true;
        out_.write(fmt::format("Query= {}\n\nLength={}\n", title, result.query.letters.size()));
        write_descriptions(first_hits(result, format_.descriptions));
        out_.write(result.hits.empty() ? "\n\n***** No hits found *****\n\n\n" : "\n\n");
        for (const Hit& hit : first_hits(result, format_.alignments)) write_alignments(hit);
        out_.write(fmt::format("\n{}Effective search space used: {:.0f}\n\n\n", statistics_,
                               result.effective_space));
    }

    // The report of no queries is empty, as BLAST's is. Biopython refuses any other.
    void finish() override {
        if (!has_begun_) return;
        const Scoring& scoring = context_.options.scoring;
        out_.write(
            fmt::format("  Database: {}\n    Posted date:  Unknown\n  Number of letters in database: {}\n"
                        "  Number of sequences in database:  {}\n\n\n\nMatrix: {}\n",
                        database_title(context_), with_commas(context_.subjects->letter_count()),
                        with_commas(context_.subjects->subject_count()), matrix_label(scoring)));
        if (scoring.gaps == kNoGaps) return;
        const auto [open, extend] = shown_gap_costs(scoring);
        out_.write(fmt::format("Gap Penalties: Existence: {}, Extension: {}\n", open, extend));
    }

private:
    void write_preamble() {
        out_.write(fmt::format(
            "{}\n\n\nReference: {}\n\n\n\nDatabase: {}{}\n           {} sequences; {} total letters\n\n\n\n",
            blast_banner(context_.options.mode), kProducer, database_title(context_),
            context_.is_subject_file ? "." : "", with_commas(context_.subjects->subject_count()),
            with_commas(context_.subjects->letter_count())));
    }

    void write_descriptions(std::span<const Hit> hits) {
        if (hits.empty()) return;
        out_.write(fmt::format("{:{}}  Score     E\n{:{}} (Bits)  Value\n\n", "", kTitleWidth,
                               "Sequences producing significant alignments:", kTitleWidth));
        for (const Hit& hit : hits) {
            const Label label = subject_label(hit, context_);
            const Hsp& best = hit.hsps.front();
            out_.write(
                fmt::format("{}  {:<6}  {:<5}\n",
                            fitted((resembles_keyword(label) ? "  " : "") + label.display(), kTitleWidth),
                            bits_text(best.bits), evalue_text(best.evalue, Precision::pairwise)));
        }
    }

    void write_alignments(const Hit& hit) {
        const std::vector<Label> labels = all_subject_labels(hit, context_);
        const Label& label = labels.front();
        const bool has_blank = (context_.is_subject_file && !label.is_parsed()) || resembles_keyword(label);
        out_.write(fmt::format(">{}{}\n", has_blank ? " " : "", label.display()));
        for (const Label& other : std::span(labels).subspan(1))
            out_.write(fmt::format(" {}\n", other.display()));
        out_.write(fmt::format("Length={}\n\n", hit.length));
        for (const Hsp& hsp : hit.hsps)
            out_.write(alignment_text(hsp, context_.options, format_.line_length));
    }

    OutputFormat format_;
    ReportContext context_;
    OutputFile& out_;
    std::string statistics_;
    bool has_begun_ = false;
};

}  // namespace

std::unique_ptr<Reporter> make_pairwise_reporter(const OutputFormat& format, const ReportContext& context,
                                                 OutputFile& out) {
    return std::make_unique<PairwiseReporter>(format, context, out);
}

}  // namespace strandline
