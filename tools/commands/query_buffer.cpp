#include "commands/query_buffer.hpp"

#include <utility>

namespace strandline {

QueryBuffer::QueryBuffer(SequenceInput input) : input_(std::move(input)) {
    constexpr std::uint64_t kBytesAhead = 8 << 20;
    for (std::uint64_t bytes = 0; bytes < kBytesAhead;) {
        Sequence query;
        is_whole_ = !input_.next(query);
        if (is_whole_) break;
        letters_ += query.letters.size();
        bytes += sizeof(Sequence) + query.title.size() + query.letters.size();
        ahead_.push_back(std::move(query));
    }
}

bool QueryBuffer::next(Sequence& query) {
    if (ahead_.empty()) return !is_whole_ && input_.next(query);
    query = std::move(ahead_.front());
    ahead_.pop_front();
    return true;
}

}  // namespace strandline
