// Compares unpacked DNA eight letters at a time.
#pragma once
#include <algorithm>
#include <cstdint>
#include <cstring>

#include "sequence/sequence.hpp"

namespace strandline {

// Whether the next eight letters are equal, plain bases.
[[nodiscard]] inline bool eight_match(const Letter* a, const Letter* b) {
    std::uint64_t x = 0, y = 0;
    std::memcpy(&x, a, sizeof x);
    std::memcpy(&y, b, sizeof y);
    return ((x ^ y) | (x & 0xfcfc'fcfc'fcfc'fcfc)) == 0;
}

// How many equal, plain bases two sequences begin with.
[[nodiscard]] inline std::size_t common_prefix(Letters a, Letters b) {
    const std::size_t size = std::min(a.size(), b.size());
    std::size_t count = 0;
    while (count + 8 <= size && eight_match(&a[count], &b[count])) count += 8;
    while (count < size && a[count] == b[count] && a[count] < kPlainBases) ++count;
    return count;
}

}  // namespace strandline
