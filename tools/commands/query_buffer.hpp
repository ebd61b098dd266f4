// Queries, of which the first megabytes are read ahead, so that the size of a job is known before it starts.
#pragma once
#include <cstdint>
#include <deque>

#include "commands/sources.hpp"

namespace strandline {

class QueryBuffer {
public:
    explicit QueryBuffer(SequenceInput input);

    [[nodiscard]] std::optional<Alphabet> alphabet() const { return input_.alphabet; }
    // Of the queries read ahead, which are all of them if is_whole().
    [[nodiscard]] std::uint64_t letters() const { return letters_; }
    [[nodiscard]] bool is_whole() const { return is_whole_; }

    bool next(Sequence& query);

private:
    SequenceInput input_;
    std::deque<Sequence> ahead_;
    std::uint64_t letters_ = 0;
    bool is_whole_ = false;
};

}  // namespace strandline
