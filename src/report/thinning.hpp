// Chooses the rows of a query's multiple alignment.
#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "search/result.hpp"
#include "support/thread_pool.hpp"

namespace strandline {

struct Thinning {
    // A row goes if more than so many per cent of its letters in the query's columns equal those of one row
    // that was kept before it. Counting by its own letters keeps a fragment from displacing a whole sequence.
    std::optional<double> max_identity = std::nullopt;
    std::optional<std::uint64_t> max_rows = std::nullopt;  // The query's is one of them.

    [[nodiscard]] bool thins() const { return max_identity || max_rows; }
};

// The indices of the rows that stay, ascending. The query's own row comes before them all, and always stays.
[[nodiscard]] std::vector<std::size_t> thin(Letters query, std::span<const Hsp* const> rows,
                                            const Thinning& thinning, ThreadPool& pool);

}  // namespace strandline
