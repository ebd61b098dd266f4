#include "scan/segments.hpp"

#include <algorithm>

namespace strandline {

std::uint32_t warm_up_for(Alphabet alphabet, std::uint32_t window_length) {
    const std::uint32_t units = alphabet == Alphabet::protein ? 3 : 1;
    return std::clamp(window_length / 4 / kWarmUpUnit, 1U, units) * kWarmUpUnit;
}

std::uint32_t window_count(std::uint32_t length, Windowing windowing) {
    if (length <= windowing.length) return length > 0;
    const std::uint32_t step = windowing.length - windowing.warm_up;
    return (length - windowing.warm_up - 1) / step + 1;
}

Interval window_at(std::uint32_t index, std::uint32_t length, Windowing windowing) {
    const std::uint32_t begin = index * (windowing.length - windowing.warm_up);
    return {begin, begin + std::min(windowing.length, length - begin)};
}

std::vector<Interval> windows_of(std::uint32_t length, Windowing windowing) {
    std::vector<Interval> windows(window_count(length, windowing));
    for (std::uint32_t i = 0; i < windows.size(); ++i) windows[i] = window_at(i, length, windowing);
    return windows;
}

}  // namespace strandline
