#include "search/query_queue.hpp"

#include <algorithm>
#include <utility>

namespace strandline {
namespace {

std::uint64_t bytes_of(const Sequence& query) {
    return sizeof query + query.title.size() + query.letters.size();
}

}  // namespace

void QueryQueue::read_ahead(std::size_t queries, std::uint64_t bytes) {
    while (!has_ended_ && waiting_.size() < queries && waiting_bytes_ < bytes) read_one();
}

void QueryQueue::keep_only(std::function<bool(const Sequence&)> filter) {
    filter_ = std::move(filter);
    for (std::size_t left = waiting_.size(); left > 0; --left) offer(pop());
}

std::optional<NumberedQuery> QueryQueue::skip() {
    while (!has_ended_ && waiting_.empty()) read_one();
    if (waiting_.empty()) return std::nullopt;
    ++queries_skipped_;
    letters_skipped_ += waiting_.front().sequence.letters.size();
    return pop();
}

std::vector<NumberedQuery> QueryQueue::take_batch(const BatchSize& size) {
    constexpr std::size_t kMostQueries = 1 << 14;
    const auto half_of_waiting = [&] { return (waiting_letters_ + waiting_.size() * size.overhead) / 2; };
    while (!has_ended_ && half_of_waiting() < size.letters && waiting_.size() < 2 * kMostQueries) read_one();
    std::uint64_t wanted = size.letters;
    if (has_ended_ && half_of_waiting() >= size.last_letters) wanted = std::min(wanted, half_of_waiting());

    std::vector<NumberedQuery> batch;
    for (std::uint64_t letters = 0; !waiting_.empty() && batch.size() < kMostQueries;) {
        letters += waiting_.front().sequence.letters.size() + size.overhead;
        if (letters > wanted && !batch.empty()) break;
        batch.push_back(pop());
    }
    return batch;
}

void QueryQueue::read_one() {
    Sequence query;
    if (!next_(query)) {
        has_ended_ = true;
        return;
    }
    letters_read_ += query.letters.size();
    offer({queries_read_++, std::move(query)});
}

void QueryQueue::offer(NumberedQuery query) {
    if (filter_ && !filter_(query.sequence)) return;
    waiting_letters_ += query.sequence.letters.size();
    waiting_bytes_ += bytes_of(query.sequence);
    waiting_.push_back(std::move(query));
}

NumberedQuery QueryQueue::pop() {
    NumberedQuery query = std::move(waiting_.front());
    waiting_.pop_front();
    waiting_letters_ -= query.sequence.letters.size();
    waiting_bytes_ -= bytes_of(query.sequence);
    return query;
}

}  // namespace strandline
