// One search: some queries against a searcher's database.
#pragma once
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "api/observer.hpp"
#include "api/request.hpp"
#include "api/searcher.hpp"
#include "api/sequence_input.hpp"

namespace strandline {

// What one of several processes does of a search. It may also drop queries from the queue.
struct SearchShare {
    // Only the subjects among these are scanned. merge_parts joins the results of such shares.
    std::optional<Range> subjects = std::nullopt;
    double of_work = 1;  // For the observer, who is told of the whole.
};

// For one thread at a time. The searcher must outlive it.
class Search {
public:
    // Checks the request, chooses the subjects and reads the first queries.
    Search(Searcher& searcher, SequenceInput queries, const SearchRequest& request = {},
           Observer observer = {});

    // A search runs once, by one of these two. A request to stop makes it throw Cancelled. After any failure
    // the searcher serves further searches. `write` must not run one itself, since it has the turn.
    SearchTotals run(const ResultSink& write, const std::stop_token& stop = {},
                     const SearchShare& share = {});
    [[nodiscard]] std::vector<QueryResult> results(const std::stop_token& stop = {});

    [[nodiscard]] Searcher& searcher() const { return searcher_; }
    [[nodiscard]] const Observer& observer() const { return observer_; }
    [[nodiscard]] const SearchOptions& options() const { return options_; }
    // Whether the scoring has E-values.
    [[nodiscard]] bool has_statistics() const;
    [[nodiscard]] std::optional<int> word_size() const { return word_size_; }
    [[nodiscard]] const SubjectSet& subjects() const { return subjects_; }
    // Before the run, a caller may look ahead, or skip queries whose results it has already.
    [[nodiscard]] QueryQueue& queries() { return queries_; }

    // The device and, after the run, what this search cost it. The first call waits for the GPUs.
    [[nodiscard]] const ScannerReport& device();
    // Roughly, for the queries read so far.
    [[nodiscard]] double expected_scan_seconds();

private:
    [[nodiscard]] double cells_of(std::uint64_t query_letters) const;

    Searcher& searcher_;
    const Observer observer_;
    const SubjectSet subjects_;
    const std::optional<int> word_size_;
    const std::optional<double> evalue_of_best_;
    const LetterCounter count_letters_;
    QueryQueue queries_;
    SearchOptions options_;
    std::shared_ptr<Engine> engine_;  // This and the next are set by the first call of device().
    ScannerReport device_;
    bool has_run_ = false;
};

}  // namespace strandline
