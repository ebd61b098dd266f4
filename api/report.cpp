#include "api/report.hpp"

#include <fmt/format.h>

#include "report/advice.hpp"
#include "report/columns.hpp"
#include "report/numbers.hpp"
#include "support/words.hpp"
#include "taxonomy/taxonomy.hpp"

namespace strandline {

void ResultCounts::add(const QueryResult& result, const SearchOptions& options) {
    hits += result.hits.size();
    alignments += result.alignment_count();
    if (result.hits.empty()) ++without_hit;
    if (result.cut) ++cut;
    if (result.too_short) ++too_short;
    if (may_want_sites(result, options)) ++wanting_sites;
    if (may_want_loci(result, options) && wanting_loci++ == 0) first_wanting_loci = id_of(result.query.title);
    if (result.capped && capped++ == 0) first_capped = id_of(result.query.title);
}

void ResultCounts::warn_of_caps(const MessageSink& warn) const {
    if (capped == 0 || !warn) return;
    warn(fmt::format(
        "{} (the first is '{}') reached the cap on alignments with one subject; the best are reported",
        counted(capped, "query", "queries"), first_capped));
}

Report::Report(const Search& search, const OutputFormat& format, const ByteSink& out, ReportStyle style)
    : search_(search) {
    const Database& database = search.searcher().database();
    const std::string& title = database.info().title;
    if (style.database_name.empty()) style.database_name = title;
    reporter_ = make_reporter(
        format, {std::move(style), search.options(), &search.subjects(), title, &database}, out);
}

void Report::write(std::span<const QueryResult> results) {
    for (const QueryResult& result : results) counts_.add(result, search_.options());
    reporter_->write(results, search_.searcher().pool());
}

void warn_of_missing_taxa(const Search& search, const OutputFormat& format) {
    const auto columns_that = [&](auto needs_it) {
        std::vector<std::string> names = format.columns;
        std::erase_if(names, [&](const std::string& name) {
            const Column* column = find_column(name);
            return column == nullptr || !needs_it(column->needs);
        });
        return join(names, ", ");
    };
    const auto warn = [&](std::string_view lacking, const std::string& columns) {
        if (!columns.empty())
            search.observer().warn(
                fmt::format("the database has no {}, so it cannot fill {}", lacking, columns));
    };
    const std::string all = columns_that([](Needs needs) { return needs != Needs::nothing; });
    if (all.empty() || !search.observer().warn) return;
    const Database& database = search.searcher().database();
    if (!database.has_taxa()) return warn("taxa", all);
    const std::string of_names = columns_that([](Needs needs) { return needs == Needs::names_of_taxa; }),
                      of_tree = columns_that([](Needs needs) { return needs == Needs::tree_of_taxa; });
    if (!of_names.empty() && !database.taxonomy().traits().has_names) warn("names of taxa", of_names);
    if (!of_tree.empty() && !database.taxonomy().traits().has_tree) warn("tree of taxa", of_tree);
}

ResultCounts write_report(Search& search, const std::string& format, const ByteSink& out,
                          const std::stop_token& stop) {
    const OutputFormat parsed = parse_output_format(format);
    Report report(search, parsed, out);
    warn_of_missing_taxa(search, parsed);
    search.run([&](const std::vector<QueryResult>& results) { report.write(results); }, stop);
    report.finish();
    report.counts().warn_of_caps(search.observer().warn);
    return report.counts();
}

}  // namespace strandline
