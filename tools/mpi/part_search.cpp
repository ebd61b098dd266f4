#include "mpi/part_search.hpp"

#include <utility>

#include "resume/encoding.hpp"

namespace strandline {

PartSearch::PartSearch(Search& search, Part part, std::uint64_t backlog_bytes)
    : backlog_limit_(backlog_bytes) {
    SearchShare share{.of_work = 1.0 / part.ranks};  // The other ranks are taken to keep pace.
    if (part.division == Division::database)
        share.subjects = parts_of_database(search.subjects(), part.ranks)[part.rank];
    else
        search.queries().keep_only([dealer = QueryDealer(part.ranks), part](const Sequence& query) mutable {
            return dealer.rank_of_next(query) == part.rank;
        });
    search_ = std::async(std::launch::async, [this, &search, share] {
        return search.run([this](std::vector<QueryResult> results) { keep(std::move(results)); },
                          stop_.get_token(), share);
    });
}

std::optional<std::string> PartSearch::try_fetch() {
    if (search_.valid() && search_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
        totals_ = search_.get();
    const std::lock_guard lock(mutex_);
    if (backlog_.empty()) {
        if (search_.valid()) return std::nullopt;
        is_fetched_ = true;
        return to_bytes(std::vector<QueryResult>());
    }
    std::string batch = std::move(backlog_.front());
    backlog_.pop_front();
    backlog_bytes_ -= batch.size();
    has_room_.notify_all();
    return batch;
}

void PartSearch::keep(std::vector<QueryResult> results) {
    // Rank 0 holds one batch of every rank, so a long one is cut into slices.
    constexpr std::size_t kSliceHits = 20'000;
    std::vector<QueryResult> slice;
    std::size_t hits = 0;
    for (QueryResult& result : results) {
        hits += result.hits.size() + 1;
        slice.push_back(std::move(result));
        if (hits < kSliceHits) continue;
        keep_slice(std::exchange(slice, {}));
        hits = 0;
    }
    if (!slice.empty()) keep_slice(slice);
}

void PartSearch::keep_slice(const std::vector<QueryResult>& results) {
    std::unique_lock lock(mutex_);
    if (!has_room_.wait(lock, stop_.get_token(), [this] { return backlog_bytes_ <= backlog_limit_; }))
        throw Cancelled();
    backlog_.push_back(to_bytes(results));
    backlog_bytes_ += backlog_.back().size();
}

}  // namespace strandline
