// One search: some queries against a searcher's database.
#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "api/header_choice.hpp"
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

// Roughly how long a scan will take.
struct ScanEstimate {
    double seconds = 0;
    bool is_for_all_queries = false;  // Otherwise it is for those read so far, as from a pipe.
};

// For one thread at a time. The searcher must outlive it.
class Search {
public:
    // Checks the request, chooses the subjects and reads the first queries.
    Search(Searcher& searcher, SequenceInput queries, const SearchRequest& request = {},
           Observer observer = {});

    // The same search for other queries of the same type. The two must not run at once.
    [[nodiscard]] Search twin(SequenceStream queries, Observer observer = {}) const;
    // Such a twin without seeds. RecallSample compares the two.
    [[nodiscard]] Search exact_twin(SequenceStream queries, Observer observer = {}) const;

    // A search runs once, by one of these two. A request to stop makes it throw Cancelled. After any failure
    // the searcher serves further searches. While `write` waits, it holds up no other search.
    SearchTotals run(const ResultSink& write, const std::stop_token& stop = {},
                     const SearchShare& share = {});
    [[nodiscard]] std::vector<QueryResult> results(const std::stop_token& stop = {});

    [[nodiscard]] Searcher& searcher() const { return searcher_; }
    [[nodiscard]] const Observer& observer() const { return observer_; }
    [[nodiscard]] const SearchOptions& options() const { return options_; }
    // Whether the scoring has E-values.
    [[nodiscard]] bool has_statistics() const;
    // DNA is seeded by words of this size, and all else as options().seeds says.
    [[nodiscard]] std::optional<int> word_size() const { return word_size_; }
    [[nodiscard]] bool uses_seeds() const { return word_size_ || options_.seeds; }
    [[nodiscard]] const SubjectSet& subjects() const { return subjects_; }
    [[nodiscard]] const TaxonChoice& taxa() const { return *taxa_; }
    // Before the run, a caller may look ahead, or skip queries whose results it has already.
    [[nodiscard]] QueryQueue& queries() { return queries_; }
    [[nodiscard]] const QueryQueue& queries() const { return queries_; }

    // The device and, after the run, what it spent meanwhile. The first call waits for the GPUs.
    [[nodiscard]] const ScannerReport& device();
    [[nodiscard]] ScanEstimate estimate_scan();
    // As SearchProgress counts them.
    [[nodiscard]] double cells_of(std::uint64_t query_letters) const;

private:
    Search(const Search& original, SequenceStream queries, Observer observer, bool drops_seeds);

    void read_first_queries(const std::function<double(std::uint64_t)>& share_read);
    // The cells of a full scan that takes as long as this search's scan will.
    [[nodiscard]] double expected_work() const;

    Searcher& searcher_;
    const Observer observer_;
    const std::shared_ptr<const TaxonChoice> taxa_;
    const SubjectSet subjects_;
    const HeaderChoice headers_;
    const std::optional<double> evalue_of_best_;
    const LetterCounter count_letters_;
    QueryQueue queries_;
    std::optional<std::uint64_t> expected_letters_;  // Of all queries; empty if the input has no size.
    SearchOptions options_;
    std::optional<int> word_size_;
    std::shared_ptr<Engine> engine_;  // This and the next are set by the first call of device().
    ScannerReport device_;
    bool has_run_ = false;
};

}  // namespace strandline
