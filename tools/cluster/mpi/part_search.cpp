#include "cluster/mpi/part_search.hpp"

#include <utility>

#include "cluster/encoding.hpp"
#include "search/ranking.hpp"

namespace strandline {

PartSearch::PartSearch(Searcher& searcher, const SearchOptions& options, SearchStreams streams, Part part,
                       std::uint64_t backlog_bytes)
    : engine_(searcher.engine()),
      streams_(std::move(streams)),
      part_(part),
      dealer_(part.ranks),
      next_number_(streams_.first_number),
      backlog_limit_(backlog_bytes) {
    SearchStreams own{.next_query = [this](Sequence& query) { return next_query(query); },
                      .write = [this](std::vector<QueryResult> results) { keep(std::move(results)); }};
    if (streams_.progress)
        own.progress = [this](const SearchProgress& done) {  // The other ranks are taken to keep pace.
            streams_.progress({done.cells_done * part_.ranks, done.cells_read * part_.ranks});
        };
    const bool has_part_of_database = part.division == Division::database;
    if (has_part_of_database) own.subjects = part_of_database(searcher.database(), part.rank, part.ranks);
    search_ =
        std::async(std::launch::async,
                   [this, own, own_options = has_part_of_database ? options_for_parts(options) : options] {
                       return engine_.search(own_options, own);
                   });
}

PartSearch::~PartSearch() {
    if (!search_.valid()) return;
    engine_.cancel();
    const std::lock_guard lock(mutex_);
    is_cancelled_ = true;
    has_room_.notify_all();
}

std::optional<std::string> PartSearch::try_fetch() {
    if (search_.valid() && search_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
        totals_ = search_.get();
    const std::lock_guard lock(mutex_);
    if (backlog_.empty()) {
        if (search_.valid()) return std::nullopt;
        is_fetched_ = true;
        return encode(std::vector<QueryResult>());
    }
    std::string batch = std::move(backlog_.front());
    backlog_.pop_front();
    backlog_bytes_ -= batch.size();
    has_room_.notify_all();
    return batch;
}

bool PartSearch::next_query(Sequence& query) {
    while (streams_.next_query(query)) {
        const std::uint64_t number = next_number_++;
        if (part_.division == Division::queries && dealer_.rank_of_next(query) != part_.rank) continue;
        const std::lock_guard lock(mutex_);
        if (is_cancelled_) throw Cancelled();
        numbers_.push_back(number);
        return true;
    }
    return false;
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
    if (!slice.empty()) keep_slice(std::move(slice));
}

void PartSearch::keep_slice(std::vector<QueryResult> results) {
    std::unique_lock lock(mutex_);
    has_room_.wait(lock, [this] { return is_cancelled_ || backlog_bytes_ <= backlog_limit_; });
    if (is_cancelled_) throw Cancelled();
    for (QueryResult& result : results) {
        result.number = numbers_.front();
        numbers_.pop_front();
    }
    backlog_.push_back(encode(results));
    backlog_bytes_ += backlog_.back().size();
}

}  // namespace strandline
