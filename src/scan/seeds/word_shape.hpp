// Which bases must be equal for a seed.
#pragma once
#include <cstdint>
#include <vector>

#include "scan/seeds/seed_scanner.hpp"

namespace strandline::seeds {

struct WordShape {
    static constexpr std::size_t kMostMasks = 2;

    unsigned length = 0;
    // Empty for a whole word. A spaced one has the bits of its bases in a PackedText, for each of its forms.
    std::vector<std::uint64_t> masks = {};

    [[nodiscard]] bool is_spaced() const { return !masks.empty(); }
};

// Throws Fault::usage if the options describe none.
[[nodiscard]] WordShape word_shape_of(const SeedOptions& options);

}  // namespace strandline::seeds
