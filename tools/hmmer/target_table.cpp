#include "hmmer/target_table.hpp"

#include <fmt/format.h>

#include "report/labels.hpp"
#include "report/msa_layout.hpp"
#include "report/text.hpp"

namespace strandline {

// Parsers skip a heading of three lines.
void begin_target_table(const ByteSink& out) {
    out(fmt::format("#{:64}{:22} {:22} {}\n", "", "full sequence", "best domain", "domains"));
    out(fmt::format("{:20} {:10} {:20} {:10} {:>9} {:>6} {:>5} {:>9} {:>6} {:>5} {:>5} {}\n", "# target name",
                    "accession", "query name", "accession", "E-value", "score", "bias", "E-value", "score",
                    "bias", "exp", "reg clu  ov env dom rep inc description of target"));
    out(fmt::format("#{:-<164}\n", ""));
}

// Names are those of the rows of -A, by which clients join the two files. A score has its bias taken off
// already, and domains are counted, not estimated.
void write_target_rows(const ByteSink& out, const QueryResult& result, std::span<const Target> targets,
                       const ReportContext& context) {
    const std::string query = row_id(query_label(result, context).word());
    for (const Target& target : targets) {
        const Label label = subject_label(target.hit, context);
        const Hsp& best = target.hit.hsps.front();
        out(fmt::format("{:20} {:10} {:20} {:10} {:9.2g} {:6.1f}   0.0 {:9.2g} {:6.1f}   0.0 ",
                        row_id(label.word()), "-", query, "-", target.evalue, target.bits, best.evalue,
                        best.bits));
        out(fmt::format("{0:3}.0 {0:3}   0   0 {0:3} {0:3} {1:3} {2:3} {3}\n", target.hit.hsps.size(),
                        target.reported_domains, target.included_domains,
                        label.description().empty() ? "-" : label.description()));
    }
}

void end_target_table(const ByteSink& out, const ReportContext& context) {
    out(fmt::format("#\n# Program:         jackhmmer\n# Version:         Strandline " STRANDLINE_VERSION
                    "\n# Target file:     {}\n# Option settings: {}\n# [ok]\n",
                    printable(context.database_name), printable(context.command_line)));
}

}  // namespace strandline
