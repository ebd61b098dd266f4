#include "hmmer/outputs.hpp"

#include <utility>

#include "api/overwriting.hpp"
#include "hmmer/target_table.hpp"

namespace strandline {

void check_hmmer_outputs(const Arguments& arguments, const std::vector<Source>& inputs) {
    std::vector<std::string> taken;
    for (const std::string_view flag : {"o", "A", "tblout"}) {
        if (flag != "o" && !arguments.has(flag)) continue;
        const std::string path = arguments.text(flag).value_or("-");
        refuse_overwriting(path, inputs);
        for (const std::string& other : taken)
            if ((path == "-" && other == "-") || outputs_collide(path, other))
                throw Error(Fault::usage, "two of -o, -A and --tblout would go to " + path);
        taken.push_back(path);
    }
}

HmmerOutputs::HmmerOutputs(const Arguments& arguments, Search& search, ReportStyle names,
                           MainReportStyle style)
    : context_{std::move(names), search.options(), &search.subjects(), {}},
      style_(style),
      main_(arguments.text("o").value_or("-")) {
    if (const auto path = arguments.text("A"))
        stockholm_.emplace(search, OutputFormat{.kind = FormatKind::stockholm},
                           alignment_.emplace(*path).sink());
    if (const auto path = arguments.text("tblout")) begin_target_table(table_.emplace(*path).sink());
    begin_main_report(main_.sink(), context_, search.device().device);
}

// Each file is flushed in turn, since they may share a stream.
void HmmerOutputs::write(QueryResult result, const HmmerLimits& limits) {
    std::vector<Target> targets = choose_targets(std::exchange(result.hits, {}), limits);
    write_query_report(main_.sink(), result, targets, context_, style_);
    main_.flush();
    if (table_) {
        write_target_rows(table_->sink(), result, targets, context_);
        table_->flush();
    }
    if (!stockholm_ || !alignment_) return;
    result.hits = included_hits(std::move(targets));
    stockholm_->write({&result, 1});
    alignment_->flush();
}

void HmmerOutputs::commit() {
    if (stockholm_) stockholm_->finish();
    if (table_) {
        end_target_table(table_->sink(), context_);
        table_->flush();
    }
    end_main_report(main_.sink());
    main_.commit();
    if (alignment_) alignment_->commit();
    if (table_) table_->commit();
}

}  // namespace strandline
