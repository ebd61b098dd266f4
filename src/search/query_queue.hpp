// Reads queries a little ahead, and cuts them into batches.
#pragma once
#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "sequence/sequence.hpp"

namespace strandline {

struct BatchSize {
    std::uint64_t letters;  // At most, unless the batch is one query.
    // The last batches halve down to this size, because nothing overlaps the finishing of the very last.
    std::uint64_t last_letters;
    std::uint64_t overhead;  // Letters that each query counts for, beside its own.
};

class QueryQueue {
public:
    QueryQueue(std::function<bool(Sequence&)> next_query, BatchSize size)
        : next_query_(std::move(next_query)), size_(size) {}

    // Empty at the end.
    [[nodiscard]] std::vector<Sequence> take_batch();

    [[nodiscard]] std::uint64_t queries_read() const { return queries_read_; }
    [[nodiscard]] std::uint64_t letters_read() const { return letters_read_; }

private:
    [[nodiscard]] std::uint64_t cost_of(const Sequence& query) const {
        return query.letters.size() + size_.overhead;
    }

    std::function<bool(Sequence&)> next_query_;
    BatchSize size_;
    std::deque<Sequence> waiting_;
    std::uint64_t waiting_letters_ = 0, queries_read_ = 0, letters_read_ = 0;
    bool ended_ = false;
};

}  // namespace strandline
