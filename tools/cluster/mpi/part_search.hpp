// One rank's part of a search, which runs ahead on a thread of its own while its results wait to be fetched.
#pragma once
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <string>

#include "cluster/mpi/division.hpp"
#include "commands/searcher.hpp"

namespace strandline {

struct Part {
    Division division = Division::database;
    int rank = 0, ranks = 1;
};

class PartSearch {
public:
    // `streams` gives all ranks' queries; its `write` is not used. The search stops to wait while more than
    // `backlog_bytes` of results are unfetched.
    PartSearch(Searcher& searcher, const SearchOptions& options, SearchStreams streams, Part part,
               std::uint64_t backlog_bytes);
    ~PartSearch();  // Cancels the search.

    // An encoded batch of results, numbered among all queries, if one is ready. An empty batch is the last.
    // Rethrows what the search threw.
    [[nodiscard]] std::optional<std::string> try_fetch();
    [[nodiscard]] bool is_fetched() const { return is_fetched_; }
    [[nodiscard]] const SearchTotals& totals() const { return totals_; }

private:
    bool next_query(Sequence& query);
    void keep(std::vector<QueryResult> results);
    void keep_slice(std::vector<QueryResult> results);

    Engine& engine_;
    SearchStreams streams_;
    Part part_;
    QueryDealer dealer_;
    std::uint64_t next_number_, backlog_limit_;

    std::mutex mutex_;
    std::condition_variable has_room_;
    std::deque<std::uint64_t> numbers_;  // Of the queries that are being searched.
    std::deque<std::string> backlog_;
    std::uint64_t backlog_bytes_ = 0;
    bool is_cancelled_ = false;

    bool is_fetched_ = false;
    SearchTotals totals_;
    std::future<SearchTotals> search_;  // Last, since its thread uses the other members.
};

}  // namespace strandline
