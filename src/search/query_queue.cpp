#include "search/query_queue.hpp"

#include <algorithm>
#include <utility>

namespace strandline {

std::uint64_t bytes_of(const Sequence& query) {
    std::uint64_t bytes = sizeof query + query.title.size() + query.letters.size() +
                          std::span(query.lowercase).size_bytes() +
                          std::span(query.family.frequencies).size_bytes();
    for (const Relative& row : query.family.relatives)
        bytes += sizeof row + row.letters.size() + std::span(row.insertions).size_bytes();
    return bytes;
}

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
    const auto bytes_in_batch = [&](std::uint64_t queries, std::uint64_t letters, std::uint64_t own_bytes) {
        return own_bytes + queries * size.query_bytes.each + letters * size.query_bytes.per_letter;
    };
    const auto waiting_letters = [&] { return waiting_letters_ + waiting_.size() * size.overhead; };
    // To halve the last batches, it must see the end coming.
    const std::uint64_t ahead = size.last_letters < size.letters ? 2 : 1;
    while (!has_ended_ && waiting_letters() / ahead < size.letters &&
           waiting_.size() / ahead < size.queries &&
           bytes_in_batch(waiting_.size(), waiting_letters_, waiting_bytes_) / ahead < size.bytes)
        read_one();
    std::uint64_t wanted = size.letters;
    if (has_ended_ && waiting_letters() / 2 >= size.last_letters)
        wanted = std::min(wanted, waiting_letters() / 2);

    std::vector<NumberedQuery> batch;
    batch.reserve(std::min<std::uint64_t>(waiting_.size(), size.queries));
    for (std::uint64_t letters = 0, bytes = 0; !waiting_.empty() && batch.size() < size.queries;) {
        const Sequence& next = waiting_.front().sequence;
        letters += next.letters.size() + size.overhead;
        bytes += bytes_in_batch(1, next.letters.size(), bytes_of(next));
        if ((letters > wanted || bytes > size.bytes) && !batch.empty()) break;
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
