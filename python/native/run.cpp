#include "python/native/run.hpp"

#include <utility>

#include "job/output.hpp"
#include "job/summary.hpp"
#include "python/native/page.hpp"
#include "python/native/table.hpp"
#include "report/labels.hpp"
#include "support/output_file.hpp"

namespace strandline::python {
namespace {

std::optional<IdList> id_list(const std::optional<std::string>& path,
                              const std::optional<std::vector<std::string>>& given,
                              const std::string& option) {
    if (given) return IdList{*given, option};
    return path ? std::optional(read_id_list(*path)) : std::nullopt;
}

// Results may be kept by the thousand, and must not each hold a file and its buffers.
SequenceStream closing_at_end(SequenceStream stream) {
    return [next = std::move(stream)](Sequence& sequence) mutable {
        if (next && !next(sequence)) next = nullptr;
        return next != nullptr;
    };
}

struct Runs {
    std::shared_ptr<Run> searching, for_reports;
};

Runs prepare(Mailbox& mailbox, const OpenDatabase& opened, const Call& call, const SearchJob& job,
             const GivenInputs& given) {
    const Observer observer = mailbox.observer();
    check_names(job);
    SearchRequest request = job.request;
    request.ids = id_list(job.id_file, given.ids, "--ids");
    request.excluded_ids = id_list(job.excluded_id_file, given.excluded_ids, "--exclude-ids");
    const Source source{.path = job.queries, .alphabet = job.query_type, .role = Source::Role::queries};
    SequenceInput queries = given.has_queries ? read_given(mailbox, source, job.queries_are_aligned)
                                              : call.steps().open_queries(job, observer);
    queries.next = closing_at_end(std::move(queries.next));
    // The searcher has its devices already, so only the refusal matters.
    std::ignore = hardware_for(job, queries.alphabet, opened.database->alphabet());
    const SequenceInput none{
        .alphabet = queries.alphabet, .next = no_sequences, .has_profiles = queries.has_profiles};
    const auto run = std::make_shared<Run>(opened.searcher, std::move(queries), request, observer);
    warn_of_doubts(job, run->search);
    advise_of_slow_scan(job, run->search, mailbox.sink_for(Message::Kind::advice));
    if (!call.aligns()) return {run, run};
    // Each call of align has a searcher of its own, whose threads must not last as long as the results.
    const Hardware one_thread{.device = DeviceChoice::cpu, .threads = 1};
    return {run, std::make_shared<Run>(searcher_of(opened.database, one_thread), none, request, observer)};
}

// Null after the last.
std::shared_ptr<Page> next_page(Mailbox& mailbox) {
    const std::optional<Parcel> parcel = mailbox.receive();
    return parcel ? std::get<std::shared_ptr<Page>>(*parcel) : nullptr;
}

}  // namespace

void run_search(Mailbox& mailbox, const OpenDatabase& opened, const Call& call, const GivenInputs& given) {
    const Stopwatch clock;
    const SearchJob job = call.job();
    const Runs runs = prepare(mailbox, opened, call, job, given);
    Search& search = runs.searching->search;
    std::optional<Classifier> classifier;
    if (job.request.within) classifier.emplace(search);
    std::optional<OutputFile> stats_file;
    if (job.stats) stats_file.emplace(*job.stats);
    mailbox.deliver(runs.for_reports);

    ResultCounts counts;
    RecallSample sample(job.recall_sample.value_or(0));
    const auto deliver = [&](std::vector<QueryResult>&& results) {
        sample.add(results);
        for (const QueryResult& result : results) counts.add(result, search.options());
        if (classifier) std::ignore = classifier->classify(results);  // For its tally.
        cut_into_pages(std::move(results), query_alphabet(search.options().mode),
                       [&](std::shared_ptr<Page> page) { mailbox.deliver(std::move(page)); });
    };
    const double start_seconds = clock.seconds();
    const SearchTotals totals = search.run(deliver, mailbox.stop_token());

    if (classifier) counts.classified = classifier->tally().classified();
    SearchSummary summary = summary_of(job, search, totals, counts);
    if (job.recall_sample) {
        Search exact = search.exact_twin(sample.queries(), search.observer());
        summary.recall = sample.compare_with(exact, mailbox.stop_token());
    }
    summary.start_seconds = start_seconds;
    summary.total_seconds = clock.seconds();
    const std::string stats = stats_json(summary);
    if (stats_file) {
        stats_file->write(stats);
        stats_file->commit();
    }
    counts.warn_of_caps(search.observer().warn);
    if (job.has_closing_line) search.observer().note(closing_line(summary));
    mailbox.deliver(stats);
}

void write_pages(Mailbox& mailbox, const Search& search, const Call& call) {
    constexpr std::size_t kBytesOfParcel = 1 << 20;
    const SearchJob job = call.job();
    check_names(job);
    std::string waiting;
    const auto flush = [&] {
        if (!waiting.empty()) mailbox.deliver(std::exchange(waiting, {}));
    };
    const auto collect = [&](std::string_view bytes) {
        if (waiting.append(bytes).size() >= kBytesOfParcel) flush();
    };
    const auto out =
        open_output(job, search, {.command_line = call.command_line, .in_place_of_stdout = collect});
    warn_of_doubtful_options(job, search);
    while (const std::shared_ptr<Page> page = next_page(mailbox)) {
        out->write(page->results);
        flush();
    }
    out->finish();
    flush();
    mailbox.throw_if_stopped();
    out->commit();
}

void tabulate_pages(Mailbox& mailbox, const Search& search, const Call& call) {
    const SearchJob job = call.job();
    warn_of_missing_taxa(search, job.format);
    const auto deliver = [&](std::span<const QueryResult> results) {
        mailbox.deliver(std::make_shared<Table>(
            job.request.within
                ? table_of_classes(results, search)
                : table_of_hits(results, search, job.format, {.is_subject_file = job.is_subject_file})));
    };
    deliver({});
    while (const std::shared_ptr<Page> page = next_page(mailbox)) deliver(page->results);
}

}  // namespace strandline::python
