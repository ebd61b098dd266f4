#include "api/report.hpp"

#include <fmt/format.h>

#include "report/numbers.hpp"

namespace strandline {

void ResultCounts::add(const QueryResult& result) {
    hits += result.hits.size();
    for (const Hit& hit : result.hits) alignments += hit.hsps.size();
    if (result.hits.empty()) ++without_hit;
    if (result.cut) ++cut;
    if (result.too_short) ++too_short;
    if (result.capped && capped++ == 0) first_capped = id_of(result.query.title);
}

void ResultCounts::warn_of_caps(const MessageSink& warn) const {
    if (capped == 0 || !warn) return;
    warn(fmt::format(
        "{} (the first is '{}') reached the cap on alignments with one subject; the best are reported",
        counted(capped, "query", "queries"), first_capped));
}

Report::Report(const Search& search, const OutputFormat& format, const ByteSink& out, ReportStyle style)
    : pool_(search.searcher().pool()) {
    const DatabaseInfo& database = search.searcher().database().info();
    if (style.database_name.empty()) style.database_name = database.title;
    reporter_ =
        make_reporter(format, {std::move(style), search.options(), &search.subjects(), database.title}, out);
}

void Report::write(std::span<const QueryResult> results) {
    for (const QueryResult& result : results) counts_.add(result);
    reporter_->write(results, pool_);
}

ResultCounts write_report(Search& search, const std::string& format, const ByteSink& out,
                          const std::stop_token& stop) {
    Report report(search, parse_output_format(format), out);
    search.run([&](const std::vector<QueryResult>& results) { report.write(results); }, stop);
    report.finish();
    report.counts().warn_of_caps(search.observer().warn);
    return report.counts();
}

}  // namespace strandline
