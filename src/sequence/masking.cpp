#include "sequence/masking.hpp"

#include <algorithm>

namespace strandline {

std::vector<Interval> merged(std::vector<Interval> intervals) {
    std::erase_if(intervals, [](Interval interval) { return interval.empty(); });
    std::ranges::sort(intervals, {}, &Interval::begin);
    std::size_t kept = 0;
    for (const Interval interval : intervals) {
        if (kept > 0 && interval.begin <= intervals[kept - 1].end)
            intervals[kept - 1].end = std::max(intervals[kept - 1].end, interval.end);
        else
            intervals[kept++] = interval;
    }
    intervals.resize(kept);
    return intervals;
}

}  // namespace strandline
