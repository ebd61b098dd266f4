// What tests need in order to call an aligner.
#pragma once
#include <algorithm>
#include <vector>

#include "align/aligner.hpp"
#include "align/local_alignments.hpp"

namespace strandline::testing {

inline AlignResources resources_of(ThreadPool& pool) {
    return {pool, kAmplePairBytes, [] {}};
}

// For PairSearch::subject_mask.
inline auto mask_reader(std::vector<Interval> mask) {
    return [mask = std::move(mask)](Interval positions) {
        std::vector<Interval> parts;
        for (const auto [begin, end] : mask)
            if (begin < positions.end && end > positions.begin)
                parts.push_back({std::max(begin, positions.begin) - positions.begin,
                                 std::min(end, positions.end) - positions.begin});
        return parts;
    };
}

}  // namespace strandline::testing
