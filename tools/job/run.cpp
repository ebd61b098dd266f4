#include "job/run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "api/overwriting.hpp"
#include "job/progress.hpp"
#include "job/screen.hpp"
#include "job/summary.hpp"
#include "program/text.hpp"
#include "support/paths.hpp"

namespace strandline {
namespace {

void check_names(const SearchJob& job) {
    if (job.queries == "-" && std::ranges::count(job.databases, "-") > 0)
        throw Error(Fault::usage, "the queries and the subjects cannot both come from stdin");
    std::vector<Source> inputs = {{.path = job.queries}};
    for (const std::string& name : job.databases) inputs.push_back(locate(name, job.database_type));
    for (const std::optional<std::string>& path :
         {job.request.scoring.matrix, job.id_file, job.excluded_id_file})
        if (path) inputs.push_back({.path = *path});
    refuse_overwriting(job.output, inputs);
    if (!job.stats) return;
    refuse_overwriting(*job.stats, inputs);
    if (!job.output.starts_with("/dev/") && resolved(*job.stats) == resolved(job.output))
        throw Error(Fault::usage, "--stats and the hits cannot both go to " + job.output);
}

void warn_of_doubts(const SearchJob& job, const Search& search, Console& console) {
    for (const std::string& doubt : job.doubts) console.warn(doubt);
    if (job.request.evalue && !search.has_statistics())
        console.warn(
            "--evalue has no effect, because this scoring has no E-values; --min-score sets a limit");
}

void note_slow_scan(Search& search, Console& console) {
    constexpr double kSlowScanSeconds = 120;
    if (!search.device().is_exact || search.options().mode != SearchMode::blastn) return;
    if (const double seconds = search.expected_scan_seconds(); seconds >= kSlowScanSeconds)
        console.note(
            fmt::format("the full scan will take {} {}; --fast is far quicker, but may miss weak hits",
                        search.queries().has_ended() ? "about" : "at least", readable_time(seconds)));
}

Report open_report(const SearchJob& job, const Search& search, const Session& session, OutputFile& out) {
    const bool shows_table = job.table_on_terminal && out.is_terminal();
    const OutputFormat format = shows_table ? parse_output_format("table") : job.format;
    return {search,
            format,
            out.sink(),
            {.database_name = join(job.databases, " "),
             .is_subject_file = job.is_subject_file,
             .parse_query_ids = job.parse_query_ids,
             .command_line = join(session.words, " "),
             .screen = screen_of(out)}};
}

}  // namespace

std::shared_ptr<const Database> open_named_subjects(const SearchJob& job, const Observer& observer) {
    return open_sources(locate_databases(job.databases, job.database_type), job.hardware, observer);
}

SequenceInput open_named_queries(const SearchJob& job, const Observer& observer) {
    Source source = locate(job.queries, job.query_type);
    source.role = Source::Role::queries;
    return read_source(source, observer.warn);
}

Search prepare_search(const SearchJob& job, Session& session, const JobSteps& steps) {
    const Observer observer = observer_for(session.console);
    const auto searcher = std::make_shared<Searcher>(steps.open_subjects(job, observer), job.hardware);
    session.leftovers.push_back(searcher);
    SearchRequest request = job.request;
    if (job.id_file) request.ids = steps.read_ids(*job.id_file);
    if (job.excluded_id_file) request.excluded_ids = steps.read_ids(*job.excluded_id_file);
    return {*searcher, steps.open_queries(job, observer), request, observer};
}

void run_job(const SearchJob& job, Session& session, const JobSteps& steps) {
    Console& console = session.console;
    check_names(job);
    Search search = prepare_search(job, session, steps);

    OutputFile out(job.output);
    std::optional<OutputFile> stats;
    if (job.stats) stats.emplace(*job.stats);
    Report report = open_report(job, search, session, out);
    warn_of_doubts(job, search, console);
    note_slow_scan(search, console);

    const double start_seconds = session.clock.seconds();
    const SearchTotals totals = steps.search(search, [&](const std::vector<QueryResult>& results) {
        const auto no_progress =
            out.is_terminal() ? console.clear_progress() : std::unique_lock<std::mutex>();
        report.write(results);
        out.flush();
    });
    console.clear_progress().unlock();
    report.finish();
    out.flush();

    const SearchSummary summary{.mode = search.options().mode,
                                .has_statistics = search.has_statistics(),
                                .subjects = search.subjects().totals(),
                                .threads = search.searcher().pool().size(),
                                .scanner = search.device(),
                                .totals = totals,
                                .counts = report.counts(),
                                .start_seconds = start_seconds,
                                .total_seconds = session.clock.seconds()};
    if (stats) {
        stats->write(stats_json(summary));
        stats->flush();  // If this fails, neither file appears.
    }
    out.commit();
    if (stats) stats->commit();
    summary.counts.warn_of_caps(console.warnings());
    if (job.has_closing_line) console.note(closing_line(summary));
}

}  // namespace strandline
