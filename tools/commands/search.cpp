#include "commands/search.hpp"

#include "commands/progress.hpp"
#include "commands/query_buffer.hpp"
#include "commands/summary.hpp"
#include "program/text.hpp"
#include "scoring/statistics.hpp"
#include "support/paths.hpp"

namespace strandline {
namespace {

void check_names(const SearchSettings& settings) {
    if (settings.queries == "-" && settings.database == "-")
        throw Error(Fault::usage, "the queries and the subjects cannot both come from stdin");
    std::vector<Source> inputs = {{.path = settings.queries},
                                  locate(settings.database, settings.database_type)};
    if (settings.scoring.matrix) inputs.push_back({.path = *settings.scoring.matrix});
    refuse_overwriting(settings.output, inputs);
    if (!settings.stats) return;
    refuse_overwriting(*settings.stats, inputs);
    if (!settings.output.starts_with("/dev/") && resolved(*settings.stats) == resolved(settings.output))
        throw Error(Fault::usage, "--stats and the hits cannot both go to " + settings.output);
}

void warn_of_doubts(const SearchSettings& settings, const SearchOptions& options, Console& console) {
    for (const std::string& doubt : settings.doubts) console.warn(doubt);
    if (settings.evalue_given && !find_statistics(options.scoring))
        console.warn(
            "--evalue has no effect, because this scoring has no E-values; --min-score sets a limit");
}

std::unique_ptr<Reporter> open_report(const SearchSettings& settings, const SearchOptions& options,
                                      const Database& database, const Session& session, OutputFile& out) {
    const bool shows_table = settings.table_on_terminal && out.is_terminal();
    const OutputFormat format = shows_table ? parse_output_format("table") : settings.format;
    return make_reporter(format,
                         {.options = options,
                          .subjects = &database,
                          .database_name = settings.database,
                          .database_title = database.info().title,
                          .is_subject_file = settings.is_subject_file,
                          .parse_subject_ids = database.info().parse_ids,
                          .parse_query_ids = settings.parse_query_ids,
                          .command_line = join(session.words, " ")},
                         out);
}

}  // namespace

SearchTotals run_engine(Searcher& searcher, const SearchOptions& options, const SearchStreams& streams) {
    return searcher.engine().search(options, streams);
}

SearchStreams edited(SearchStreams streams, std::function<void(QueryResult&)> edit) {
    streams.write = [write = std::move(streams.write),
                     edit = std::move(edit)](std::vector<QueryResult> results) {
        for (QueryResult& result : results) edit(result);
        write(std::move(results));
    };
    return streams;
}

SequenceInput open_named_queries(const SearchSettings& settings, Console& console) {
    Source source = locate(settings.queries, settings.query_type);
    source.role = Source::Role::queries;
    return read_source(source, console);
}

void run_search(const SearchSettings& settings, Session& session, const SearchSteps& steps) {
    Console& console = session.console;
    check_names(settings);
    const auto searcher = std::make_shared<Searcher>(settings, console, steps.open_subjects);
    session.leftovers.push_back(searcher);
    const Database& database = searcher->database();

    QueryBuffer queries(steps.open_queries(settings, console));
    const SearchOptions options = search_options(settings, queries.alphabet(), database.alphabet());
    const double cells_per_letter = cells_per_query_letter(options, database);
    searcher->expect_cells(static_cast<double>(queries.letters()) * cells_per_letter);

    OutputFile out(settings.output);
    std::optional<OutputFile> stats;
    if (settings.stats) stats.emplace(*settings.stats);
    const std::unique_ptr<Reporter> reporter = open_report(settings, options, database, session, out);
    warn_of_doubts(settings, options, console);

    ProgressMeter meter(queries, settings.queries, cells_per_letter, console);
    meter.foresee(options.mode, searcher->engine().scanner().report());
    SearchSummary summary;
    summary.start_seconds = session.clock.seconds();
    const auto write = [&](const std::vector<QueryResult>& results) {
        const auto no_progress =
            out.is_terminal() ? console.clear_progress() : std::unique_lock<std::mutex>();
        for (const QueryResult& result : results) summary.tally.count(result);
        reporter->write(results, searcher->pool());
        out.flush();
    };
    summary.totals =
        steps.search(*searcher, options,
                     {.next_query = [&](Sequence& query) { return queries.next(query); },
                      .write = write,
                      .progress = [&](const SearchProgress& progress) { meter.show(progress); }});
    console.clear_progress().unlock();
    reporter->finish();
    out.flush();

    summary.mode = options.mode;
    summary.has_statistics = find_statistics(options.scoring).has_value();
    summary.subjects = database.subject_count();
    summary.subject_letters = database.letter_count();
    summary.threads = searcher->pool().size();
    summary.scanner = searcher->engine().scanner().report();
    summary.total_seconds = session.clock.seconds();
    if (stats) {
        stats->write(stats_json(summary));
        stats->flush();  // If this fails, neither file appears.
    }
    out.commit();
    if (stats) stats->commit();
    warn_of_caps(summary.tally, console);
    if (settings.has_closing_line) console.note(closing_line(summary));
}

}  // namespace strandline
