// A stretch of numbers that may pass 32 bits.
#pragma once
#include <cstdint>

namespace strandline {

// Numbers begin ... end - 1: of subjects, letters or bytes.
struct Range {
    std::uint64_t begin = 0, end = 0;

    [[nodiscard]] constexpr std::uint64_t size() const { return end - begin; }
    friend constexpr bool operator==(Range, Range) = default;
};

}  // namespace strandline
