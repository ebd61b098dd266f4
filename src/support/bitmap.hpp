// A bit for each of many things, in which the next bit of a value is found quickly.
#pragma once
#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "support/range.hpp"

namespace strandline {

struct Bitmap {
    static constexpr std::uint64_t kWordBits = 64, kAllBits = ~std::uint64_t{0};

    Bitmap(std::uint64_t size, bool value)
        : words((size + kWordBits - 1) / kWordBits, value ? kAllBits : 0) {}

    [[nodiscard]] bool get(std::uint64_t bit) const { return words[bit / kWordBits] >> bit % kWordBits & 1; }
    void set(std::uint64_t bit, bool value) {
        if (get(bit) != value) words[bit / kWordBits] ^= std::uint64_t{1} << bit % kWordBits;
    }

    // The first bit that has the value, or bits.end.
    [[nodiscard]] std::uint64_t find(bool value, Range bits) const {
        for (std::uint64_t at = bits.begin; at < bits.end; at += kWordBits - at % kWordBits)
            if (const std::uint64_t rest = (words[at / kWordBits] ^ (value ? 0 : kAllBits)) >> at % kWordBits)
                return std::min(at + std::countr_zero(rest), bits.end);
        return bits.end;
    }

    std::vector<std::uint64_t> words;
};

}  // namespace strandline
