// Format 0, BLAST's report for reading. Titles are not wrapped as BLAST's are: a wrapped line could pass for
// one of the report's own, and parsers do not join the lines faithfully.
#include <fmt/format.h>

#include <span>

#include "report/alignment_text.hpp"
#include "report/formats.hpp"
#include "report/labels.hpp"
#include "report/numbers.hpp"
#include "report/pieces.hpp"
#include "report/text.hpp"
#include "scoring/statistics.hpp"

namespace strandline {
namespace {

constexpr std::size_t kTitleWidth = 68;

// A query's table of subjects comes before all its alignments.
constexpr Section kDescriptions{.per_query = 512, .per_alignment = 96};

// After the first round psiblast has two tables: of the subjects that made the profile, and of the others.
constexpr std::string_view kFoundAgain = "Sequences used in model and found again:\n";
constexpr std::string_view kNewlyFound =
    "\nSequences not found previously or not previously below threshold:\n\n";

std::vector<Section> pairwise_sections(const OutputFormat& format, const ReportContext& context) {
    std::vector<Section> sections(shows_rounds(context) ? 2 : 1, kDescriptions);
    sections.push_back(alignment_section(format.line_length));
    return sections;
}

// Biopython and BioPerl take a line that begins with such a word for the start of a report or a query.
bool resembles_keyword(const Label& label) {
    const std::string_view id = label.versioned();
    std::string lower(id);
    for (char& c : lower) c = static_cast<char>(c | 0x20);
    return id.starts_with("Query=") || id.starts_with("<?xml") || lower.find("blast") != std::string::npos;
}

std::string parameter_lines(const KarlinParameters& parameters) {
    return fmt::format("Lambda      K        H\n{:#8.3g} {:#8.3g} {:#8.3g} \n\n", parameters.lambda,
                       parameters.k, parameters.entropy);
}

// What stands before a query's own parameters in a search with gaps.
std::string ungapped_lines(Scoring scoring) {
    if (std::exchange(scoring.gaps, kNoGaps) == kNoGaps) return "";
    const std::optional<Statistics> ungapped = find_statistics(scoring);
    return ungapped ? parameter_lines({ungapped->lambda, ungapped->k, ungapped->entropy}) + "Gapped\n" : "";
}

class PairwiseReporter final : public TextReporter {
public:
    PairwiseReporter(OutputFormat format, ReportContext context, const ByteSink& out)
        : TextReporter(pairwise_sections(format, context), out),
          format_(std::move(format)),
          context_(std::move(context)),
          ungapped_lines_(ungapped_lines(context_.options.scoring)) {}

    // The report of no queries is empty, as BLAST's is. Biopython refuses any other.
    void finish() override {
        if (queries_written() == 0) return;
        const Scoring& scoring = context_.options.scoring;
        if (shows_rounds(context_)) emit("\n\n");
        emit(
            fmt::format("  Database: {}\n    Posted date:  Unknown\n  Number of letters in database: {}\n"
                        "  Number of sequences in database:  {}\n\n\n\nMatrix: {}\n",
                        database_title(context_), with_commas(shown_size(context_).letters),
                        with_commas(shown_size(context_).count), matrix_label(scoring)));
        if (scoring.gaps == kNoGaps) return;
        const auto [open, extend] = shown_gap_costs(scoring);
        emit(fmt::format("Gap Penalties: Existence: {}, Extension: {}\n", open, extend));
    }

private:
    [[nodiscard]] std::string statistics_lines(const KarlinParameters& parameters) const {
        if (parameters.lambda == 0) return "";
        return ungapped_lines_ + parameter_lines(parameters) +
               (context_.options.scoring.gaps == kNoGaps ? "\n" : "");
    }

    [[nodiscard]] std::size_t last_table() const { return shows_rounds(context_) ? 1 : 0; }
    // psiblast has these blank lines after the number of a round instead.
    [[nodiscard]] std::string_view gap_before_query() const { return shows_rounds(context_) ? "" : "\n\n"; }

    void append(std::string& out, const Piece& piece) const override {
        if (piece.section <= last_table())
            append_descriptions(out, piece);
        else
            append_alignments(out, piece);
    }

    void append_descriptions(std::string& out, const Piece& piece) const {
        const bool is_last_table = piece.section == last_table();
        if (piece.opens_section()) {
            if (piece.section == 0) append_query(out, piece);
            append_table_heading(out, piece);
        }
        for (const HitPart& part : piece.parts()) {
            if (part.rank >= format_.descriptions.value_or(UINT64_MAX)) break;
            const bool is_found_again = shows_rounds(context_) && part.hit.was_included;
            if (part.opens_hit() && is_found_again != is_last_table) append_description(out, part.hit);
        }
        if (is_last_table && piece.closes_section())
            out += piece.result.hits.empty() ? "\n\n***** No hits found *****\n\n\n" : "\n\n";
    }

    void append_alignments(std::string& out, const Piece& piece) const {
        for (const HitPart& part : piece.parts()) {
            if (part.rank >= format_.alignments.value_or(UINT64_MAX)) break;
            if (part.opens_hit()) append_subject(out, part.hit);
            for (const Hsp& hsp : part.hsps())
                append_alignment(out, hsp, context_.options, format_.line_length);
        }
        if (piece.closes_section())
            out += fmt::format("\n{}Effective search space used: {:.0f}\n{}{}",
                               statistics_lines(piece.result.parameters), piece.result.effective_space,
                               convergence_lines(piece.result, context_), gap_before_query());
    }

    void append_query(std::string& out, const Piece& piece) const {
        const std::string title = query_label(piece.result, context_).display();
        // Biopython takes a query whose title mentions BLAST for the start of a report, so make it one.
        if (piece.earlier_queries == 0 || title.find("BLAST") != std::string::npos) out += preamble();
        if (shows_rounds(context_)) out += fmt::format("Results from round {}\n\n\n", piece.result.round);
        out += fmt::format("Query= {}\n\nLength={}\n", title, piece.result.query.letters.size());
    }

    [[nodiscard]] std::string preamble() const {
        return fmt::format(
            "{}\n\n\nReference: {}\n\n\n\nDatabase: {}{}\n           {} sequences; {} total letters\n\n{}",
            blast_banner(context_), kProducer, database_title(context_), context_.is_subject_file ? "." : "",
            with_commas(shown_size(context_).count), with_commas(shown_size(context_).letters),
            gap_before_query());
    }

    void append_table_heading(std::string& out, const Piece& piece) const {
        if (piece.result.hits.empty() || format_.descriptions == 0) return;
        const bool has_two_tables = shows_rounds(context_) && piece.result.round > 1;
        if (piece.section == 0)
            out += fmt::format("{:{}}  Score     E\n{:{}} (Bits)  Value\n{}\n", "", kTitleWidth,
                               "Sequences producing significant alignments:", kTitleWidth,
                               has_two_tables ? kFoundAgain : "");
        else if (has_two_tables)
            out += kNewlyFound;
    }

    void append_description(std::string& out, const Hit& hit) const {
        const Label label = tidied(subject_label(hit, context_), context_);
        const Hsp& best = hit.hsps.front();
        out += fmt::format("{}  {:<6}  {:<5}\n",
                           fitted((resembles_keyword(label) ? "  " : "") + label.display(), kTitleWidth),
                           bits_text(best.bits), evalue_text(best.evalue, Precision::pairwise));
    }

    void append_subject(std::string& out, const Hit& hit) const {
        const std::vector<Label> labels = all_subject_labels(hit, context_);
        const Label label = context_.is_subject_file ? tidied(labels.front(), context_) : labels.front();
        const bool has_blank = (context_.is_subject_file && !label.is_parsed()) || resembles_keyword(label);
        out += fmt::format(">{}{}\n", has_blank ? " " : "", label.display());
        for (const Label& other : std::span(labels).subspan(1)) out += fmt::format(" {}\n", other.display());
        out += fmt::format("Length={}\n\n", hit.length);
    }

    OutputFormat format_;
    ReportContext context_;
    std::string ungapped_lines_;
};

}  // namespace

std::unique_ptr<Reporter> make_pairwise_reporter(const OutputFormat& format, const ReportContext& context,
                                                 const ByteSink& out) {
    return std::make_unique<PairwiseReporter>(format, context, out);
}

}  // namespace strandline
