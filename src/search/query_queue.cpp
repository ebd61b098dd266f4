#include "search/query_queue.hpp"

#include <algorithm>

namespace strandline {

std::vector<Sequence> QueryQueue::take_batch() {
    constexpr std::size_t kMostQueries = 1 << 14;
    while (!ended_ && waiting_letters_ / 2 < size_.letters && waiting_.size() < 2 * kMostQueries) {
        Sequence query;
        ended_ = !next_query_(query);
        if (ended_) break;
        ++queries_read_;
        letters_read_ += query.letters.size();
        waiting_letters_ += cost_of(query);
        waiting_.push_back(std::move(query));
    }
    std::uint64_t wanted = size_.letters;
    if (ended_ && waiting_letters_ / 2 >= size_.last_letters) wanted = std::min(wanted, waiting_letters_ / 2);

    std::vector<Sequence> batch;
    for (std::uint64_t letters = 0; !waiting_.empty() && batch.size() < kMostQueries;) {
        letters += cost_of(waiting_.front());
        if (letters > wanted && !batch.empty()) break;
        waiting_letters_ -= cost_of(waiting_.front());
        batch.push_back(std::move(waiting_.front()));
        waiting_.pop_front();
    }
    return batch;
}

}  // namespace strandline
