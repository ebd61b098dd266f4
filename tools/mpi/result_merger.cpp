#include "mpi/result_merger.hpp"

#include <algorithm>
#include <limits>

#include "search/ranking.hpp"
#include "support/error.hpp"

namespace strandline {

void ResultMerger::add(int rank, std::vector<QueryResult> batch) {
    ranks_[rank].has_ended = batch.empty();
    std::ranges::move(batch, std::back_inserter(ranks_[rank].results));
}

bool ResultMerger::is_done() const { return std::ranges::all_of(ranks_, &Rank::has_ended); }

std::vector<QueryResult> ResultMerger::take() {
    std::vector<QueryResult> results;
    while (!is_done() && std::ranges::none_of(ranks_, &Rank::is_awaited)) {
        std::vector<QueryResult> parts = take_parts_of_next();
        if (parts.size() != (division_ == Division::database ? ranks_.size() : 1))
            throw Error(Fault::input, "the ranks read different queries; did the file change meanwhile?");
        results.push_back(division_ == Division::database ? merge_parts(std::move(parts), options_)
                                                          : std::move(parts.front()));
    }
    return results;
}

std::vector<QueryResult> ResultMerger::take_parts_of_next() {
    std::uint64_t next = std::numeric_limits<std::uint64_t>::max();
    for (const Rank& rank : ranks_)
        if (!rank.has_ended) next = std::min(next, rank.results.front().number);
    std::vector<QueryResult> parts;
    for (Rank& rank : ranks_) {
        if (rank.has_ended || rank.results.front().number != next) continue;
        parts.push_back(std::move(rank.results.front()));
        rank.results.pop_front();
    }
    return parts;
}

}  // namespace strandline
