// How an alignment is nested, without a look at all those before it.
#pragma once
#include <unordered_map>
#include <vector>

#include "align/claims.hpp"

namespace strandline {

// Files the boxes of a pair's alignments under the stretches of its longer sequence that they touch.
class NestingIndex {
public:
    NestingIndex(std::uint32_t query_length, std::uint32_t subject_length)
        : side_(query_length > subject_length ? &Region::query : &Region::subject) {}

    // Returns what nesting_of does. From call to call, `earlier` may only grow at its end.
    [[nodiscard]] Nesting find(const Region& box, std::span<const Alignment> earlier);

private:
    Interval Region::*side_;
    std::size_t filed_ = 0;
    std::unordered_map<std::uint32_t, std::vector<Region>> by_stretch_;
};

}  // namespace strandline
