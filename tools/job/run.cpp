#include "job/run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "api/overwriting.hpp"
#include "job/output.hpp"
#include "job/progress.hpp"
#include "job/summary.hpp"
#include "program/text.hpp"
#include "support/output_file.hpp"

namespace strandline {
namespace {

bool would_collide(const SearchJob::Output& one, const SearchJob::Output& other) {
    // Files with different endings can share a folder.
    if (!one.ending.empty() && !other.ending.empty() && one.ending != other.ending) return false;
    return (one.path == "-" && other.path == "-") || outputs_collide(one.path, other.path);
}

// Inosines or many ambiguity codes can make a file of primers pass for peptides, which then have no sites.
void warn_of_primers_read_as_peptides(const SearchJob& job, Search& search) {
    if (!job.request.max_mismatches || job.query_type || search.options().mode != SearchMode::tblastn) return;
    const auto could_be_primer = [](const NumberedQuery& query) {
        return decode(query.sequence.letters, Alphabet::protein)
                   .find_first_not_of(std::string(kDnaLetters) + "UI") == std::string::npos;
    };
    const auto& queries = search.queries().waiting();
    if (!queries.empty() && std::ranges::all_of(queries, could_be_primer))
        search.observer().warn(
            "the queries are searched as peptides, but look like DNA; if they are, write N for inosine and "
            "give --query-type dna");
}

// "about 5 min", or nothing unless it is a full scan that takes minutes.
std::optional<std::string> time_of_slow_scan(Search& search, int ranks) {
    constexpr double kSlowScanSeconds = 120;
    const ScanEstimate estimate = search.estimate_scan();
    const double seconds = estimate.seconds / ranks;
    if (search.uses_seeds() || seconds < kSlowScanSeconds) return std::nullopt;
    return (estimate.is_for_all_queries ? "about " : "at least ") + readable_time(seconds);
}

Recall check_recall(const RecallSample& sample, const Search& seeded, Console& console) {
    Search exact = seeded.exact_twin(sample.queries(), observer_for(console));
    if (const std::optional<std::string> time = time_of_slow_scan(exact, 1))
        console.advise("the full scan of --check-recall will take " + *time +
                       "; a smaller sample is quicker");
    const Recall recall = sample.compare_with(exact);
    console.clear_progress().unlock();
    return recall;
}

}  // namespace

void check_names(const SearchJob& job) {
    if (job.queries == "-" && std::ranges::count(job.databases, "-") > 0)
        throw Error(Fault::usage, "the queries and the subjects cannot both come from stdin");
    const std::vector<Source> inputs = job.inputs();
    const std::vector<SearchJob::Output> outputs = job.outputs();
    for (auto one = outputs.begin(); one != outputs.end(); ++one) {
        refuse_overwriting(one->path, inputs);
        for (const SearchJob::Output& earlier : std::span(outputs.begin(), one))
            if (would_collide(*one, earlier))
                throw Error(Fault::usage,
                            fmt::format("{} and {} cannot both go to {}", one->what,
                                        earlier.what == one->what ? "another " + one->what : earlier.what,
                                        earlier.path == "-" ? one->path : earlier.path));
    }
}

Hardware hardware_for(const SearchJob& job, std::optional<Alphabet> queries, Alphabet subjects) {
    Hardware hardware = job.hardware;
    const bool aligns_dna =
        subjects == Alphabet::dna && queries != Alphabet::protein && !job.request.translate_both;
    if (!aligns_dna || !job.request.seeds) return hardware;
    if (hardware.device == DeviceChoice::gpu)
        throw Error(Fault::usage,
                    fmt::format("--{} runs on the CPU for DNA against DNA, so it cannot be used "
                                "with --device gpu",
                                option_of(*job.request.seeds)));
    if (hardware.device == DeviceChoice::automatic) hardware.device = DeviceChoice::by_size;
    return hardware;
}

void warn_of_doubts(const SearchJob& job, Search& search) {
    warn_of_primers_read_as_peptides(job, search);
    warn_of_doubtful_options(job, search);
}

void warn_of_doubtful_options(const SearchJob& job, const Search& search) {
    for (const std::string& doubt : job.doubts) search.observer().warn(doubt);
    for (const ReportFile& report : job.reports()) warn_of_missing_taxa(search, report.format);
    if (job.request.evalue && !search.has_statistics())
        search.observer().warn(
            "--evalue has no effect, because this scoring has no E-values; --min-score sets a limit");
}

void advise_of_slow_scan(const SearchJob& job, Search& search, const MessageSink& advise) {
    const std::optional<std::string> time = time_of_slow_scan(search, job.ranks);
    if (!time) return;
    advise("the full scan will take " + *time +
           (job.quicker_way.empty() ? "" : "; " + job.quicker_way + ", but may miss weak hits"));
}

std::shared_ptr<const Database> open_named_subjects(const SearchJob& job, const Observer& observer) {
    return open_sources(locate_databases(job.databases, job.database_type), job.hardware, observer);
}

SequenceInput open_named_queries(const SearchJob& job, const Observer& observer) {
    if (job.queries_are_aligned) return read_profiles(job.queries, {.warn = observer.warn});
    Source source = locate(job.queries, job.query_type);
    source.role = Source::Role::queries;
    return read_source(source, observer.warn);
}

Search prepare_search(const SearchJob& job, Session& session, const JobSteps& steps) {
    const Observer observer = observer_for(session.console);
    const std::shared_ptr<const Database> database = steps.open_subjects(job, observer);
    SearchRequest request = job.request;
    if (job.id_file) request.ids = steps.read_ids(*job.id_file);
    if (job.excluded_id_file) request.excluded_ids = steps.read_ids(*job.excluded_id_file);
    SequenceInput queries = steps.open_queries(job, observer);
    const auto searcher =
        std::make_shared<Searcher>(database, hardware_for(job, queries.alphabet, database->alphabet()));
    session.leftovers.push_back(searcher);
    return {*searcher, std::move(queries), request, observer};
}

void run_job(const SearchJob& job, Session& session, const JobSteps& steps) {
    Console& console = session.console;
    check_names(job);
    Search search = prepare_search(job, session, steps);

    const std::unique_ptr<JobOutput> out = open_output(job, search, {join(session.words, " "), &console});
    std::optional<OutputFile> stats;
    if (job.stats) stats.emplace(*job.stats);
    warn_of_doubts(job, search);
    advise_of_slow_scan(job, search, [&](const std::string& advice) { console.advise(advice); });

    RecallSample sample(job.recall_sample.value_or(0));
    const double start_seconds = session.clock.seconds();
    const SearchTotals totals = steps.search(search, [&](const std::vector<QueryResult>& results) {
        sample.add(results);
        out->write(results);
    });
    console.clear_progress().unlock();
    out->finish();
    std::optional<Recall> recall;
    if (job.recall_sample) recall = check_recall(sample, search, console);

    SearchSummary summary = summary_of(job, search, totals, out->counts());
    summary.recall = recall;
    summary.start_seconds = start_seconds;
    summary.total_seconds = session.clock.seconds();
    if (stats) {
        stats->write(stats_json(summary));
        stats->flush();  // If this fails, no file appears.
    }
    out->commit();
    if (stats) stats->commit();
    summary.counts.warn_of_caps(console.warnings());
    if (job.has_closing_line) console.note(closing_line(summary));
}

}  // namespace strandline
