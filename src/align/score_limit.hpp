// The highest score that an alignment may have.
#pragma once
#include <cstdint>
#include <limits>

#include "support/error.hpp"

namespace strandline {

inline constexpr int kMaxScore = std::numeric_limits<int>::max();

[[nodiscard]] inline int checked_score(std::int64_t score) {
    if (score > kMaxScore)
        throw Error(Fault::input, "an alignment scores more than 2147483647; use smaller letter scores");
    return static_cast<int>(score);
}

}  // namespace strandline
