// Joins the results of several ranks, which come in batches of any size, into the order of the queries.
#pragma once
#include <deque>
#include <vector>

#include "mpi/division.hpp"
#include "search/options.hpp"
#include "search/result.hpp"

namespace strandline {

// It holds at most one batch of each rank.
class ResultMerger {
public:
    ResultMerger(const SearchOptions& options, Division division, int ranks)
        : options_(options), division_(division), ranks_(ranks) {}

    [[nodiscard]] bool wants(int rank) const { return ranks_[rank].is_awaited(); }
    // An empty batch is a rank's last.
    void add(int rank, std::vector<QueryResult> batch);

    // The next results, as far as they are complete.
    [[nodiscard]] std::vector<QueryResult> take();
    [[nodiscard]] bool is_done() const;

private:
    struct Rank {
        std::deque<QueryResult> results;
        bool has_ended = false;

        [[nodiscard]] bool is_awaited() const { return results.empty() && !has_ended; }
    };

    [[nodiscard]] std::vector<QueryResult> take_parts_of_next();

    const SearchOptions& options_;
    Division division_;
    std::vector<Rank> ranks_;
};

}  // namespace strandline
