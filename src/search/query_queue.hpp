// The queries of a search that have been read and not yet taken. Whoever must look ahead does it here.
#pragma once
#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "sequence/sequence.hpp"

namespace strandline {

struct NumberedQuery {
    std::uint64_t number = 0;  // Its position in the input, from 0.
    Sequence sequence;
};

// About the memory that it takes.
[[nodiscard]] std::uint64_t bytes_of(const Sequence& query);

// The memory that a query takes in a batch, beside its sequence.
struct QueryBytes {
    std::uint64_t each = 0, per_letter = 0;
};

// A batch keeps all these limits, unless it is one query.
struct BatchSize {
    std::uint64_t letters;
    // The last batches halve down to this size, because nothing overlaps the finishing of the very last.
    std::uint64_t last_letters;
    std::uint64_t overhead;  // Letters that each query counts for, beside its own.
    std::uint64_t queries = std::numeric_limits<std::uint32_t>::max();
    std::uint64_t bytes = std::numeric_limits<std::uint64_t>::max();
    QueryBytes query_bytes = {};
};

// For one thread at a time, but any may call letters_read() and has_ended().
class QueryQueue {
public:
    explicit QueryQueue(SequenceStream next) : next_(std::move(next)) {}

    // Reads until so many queries wait, or they take so many bytes, or the input ends.
    void read_ahead(std::size_t queries, std::uint64_t bytes);
    [[nodiscard]] const std::deque<NumberedQuery>& waiting() const { return waiting_; }
    [[nodiscard]] std::uint64_t waiting_bytes() const { return waiting_bytes_; }

    // Drops the queries that the filter refuses, now and later. It is asked about each once, in order.
    void keep_only(std::function<bool(const Sequence&)> filter);

    // Hands out a query that is not to be searched. This and the next are empty at the end.
    std::optional<NumberedQuery> skip();
    [[nodiscard]] std::vector<NumberedQuery> take_batch(const BatchSize& size);

    // Dropped queries count as read.
    [[nodiscard]] std::uint64_t queries_read() const { return queries_read_; }
    [[nodiscard]] std::uint64_t letters_read() const { return letters_read_; }
    [[nodiscard]] std::uint64_t queries_skipped() const { return queries_skipped_; }
    [[nodiscard]] std::uint64_t letters_skipped() const { return letters_skipped_; }
    [[nodiscard]] bool has_ended() const { return has_ended_; }

private:
    void read_one();
    void offer(NumberedQuery query);
    NumberedQuery pop();

    SequenceStream next_;
    std::function<bool(const Sequence&)> filter_;
    std::deque<NumberedQuery> waiting_;
    std::uint64_t waiting_letters_ = 0, waiting_bytes_ = 0, queries_read_ = 0;
    std::uint64_t queries_skipped_ = 0, letters_skipped_ = 0;
    std::atomic<std::uint64_t> letters_read_ = 0;
    std::atomic<bool> has_ended_ = false;
};

}  // namespace strandline
