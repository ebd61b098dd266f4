// One rank's part of a search, which runs ahead on a thread of its own while its results wait to be fetched.
#pragma once
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "api/search.hpp"
#include "mpi/division.hpp"

namespace strandline {

struct Part {
    Division division = Division::database;
    int rank = 0, ranks = 1;
};

class PartSearch {
public:
    // `search` has all ranks' queries and subjects. It stops to wait while more than `backlog_bytes` of
    // results are unfetched.
    PartSearch(Search& search, Part part, std::uint64_t backlog_bytes);
    ~PartSearch() { stop_.request_stop(); }

    // An encoded batch of results, numbered among all queries, if one is ready. An empty batch is the last.
    // Rethrows what the search threw.
    [[nodiscard]] std::optional<std::string> try_fetch();
    [[nodiscard]] bool is_fetched() const { return is_fetched_; }
    [[nodiscard]] const SearchTotals& totals() const { return totals_; }

private:
    void keep(std::vector<QueryResult> results);
    void keep_slice(const std::vector<QueryResult>& results);

    std::uint64_t backlog_limit_;
    std::stop_source stop_;

    std::mutex mutex_;
    std::condition_variable_any has_room_;
    std::deque<std::string> backlog_;
    std::uint64_t backlog_bytes_ = 0;

    bool is_fetched_ = false;
    SearchTotals totals_;
    std::future<SearchTotals> search_;  // Last, since its thread uses the other members.
};

}  // namespace strandline
