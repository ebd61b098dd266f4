// The highest score that an alignment may have.
#pragma once
#include <cstdint>
#include <limits>

#include "support/error.hpp"

namespace strandline {

inline constexpr int kMaxScore = std::numeric_limits<int>::max();

[[nodiscard]] inline Error score_overflow() {
    return {Fault::input, "an alignment scores more than 2147483647; use smaller letter scores"};
}

[[nodiscard]] inline int checked_score(std::int64_t score) {
    if (score > kMaxScore) throw score_overflow();
    return static_cast<int>(score);
}

}  // namespace strandline
