#include "hmmer/main_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/alignment_text.hpp"
#include "report/labels.hpp"
#include "report/numbers.hpp"
#include "report/text.hpp"

namespace strandline {
namespace {

void write_ranking(const ByteSink& out, std::span<const Target> targets, const ReportContext& context,
                   const MainReportStyle& style) {
    out(fmt::format("{:>9} {:>7} {:>9} {:>7} {:>7}  Sequence\n", "E-value", "Bits", "Best E", "Bits",
                    "Domains"));
    bool is_among_included = true;
    for (const Target& target : targets) {
        if (is_among_included && !target.is_included) out("  ------ inclusion threshold ------\n");
        is_among_included = target.is_included;
        const Hsp& best = target.hit.hsps.front();
        const std::string line =
            fmt::format("{:9.2g} {:7.1f} {:9.2g} {:7.1f} {:7}  {}", target.evalue, target.bits, best.evalue,
                        best.bits, target.reported_domains, subject_label(target.hit, context).header());
        out((style.width ? shortened(line, *style.width) : line) + '\n');
    }
    out("\n");
}

void write_domains(const ByteSink& out, const Target& target, const ReportContext& context,
                   const MainReportStyle& style) {
    constexpr unsigned kMargins = 24;  // The positions on both sides of a row.
    std::string text = fmt::format(">> {} ({})\n\n", subject_label(target.hit, context).header(),
                                   length_text(target.hit.length, Alphabet::protein));
    for (const Hsp& hsp : std::span(target.hit.hsps).first(target.reported_domains))
        append_alignment(text, hsp, context.options, style.width ? *style.width - kMargins : hsp.length());
    out(text);
}

}  // namespace

void begin_main_report(const ByteSink& out, const ReportContext& context, const std::string& device) {
    const SubjectTotals totals = context.subjects->totals();
    out(fmt::format("# jackhmmer :: Strandline " STRANDLINE_VERSION
                    ", not HMMER: the scores and E-values are Strandline's\n"
                    "# command:  {}\n# database: {} ({}, {})\n# device:   {}\n\n",
                    printable(context.command_line), printable(context.database_name),
                    counted(totals.count, "sequence"), counted(totals.letters, "letter"), device));
}

void write_query_report(const ByteSink& out, const QueryResult& result, std::span<const Target> targets,
                        const ReportContext& context, const MainReportStyle& style) {
    const Label query = query_label(result, context);
    out(fmt::format("Query:       {}  [L={}]\n", query.word(), result.query.letters.size()));
    if (!query.description().empty()) out(fmt::format("Description: {}\n", query.description()));
    out(fmt::format("Round {}{}: {} reported, {} included\n\n", result.round,
                    result.converged ? " (converged)" : "", counted(targets.size(), "sequence"),
                    with_commas(std::ranges::count(targets, true, &Target::is_included))));
    if (!targets.empty()) write_ranking(out, targets, context, style);
    if (style.has_alignments)
        for (const Target& target : targets) write_domains(out, target, context, style);
    out("//\n");
}

void end_main_report(const ByteSink& out) { out("[ok]\n"); }

}  // namespace strandline
