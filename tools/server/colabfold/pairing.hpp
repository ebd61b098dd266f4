// Matches the hits of a complex's chains by their species.
#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "search/result.hpp"

namespace strandline {
class Taxonomy;
}

namespace strandline::server::colabfold {

// A species gives a row if it has hits for at least two chains, or only if it has them for all.
enum class Pairing { greedy, complete };

// For each chain, the index of its best hit in one species.
using PairedRow = std::vector<std::optional<std::size_t>>;

// Rows with more chains come first, and then those with more bits. No two are the same.
[[nodiscard]] std::vector<PairedRow> paired_rows(std::span<const QueryResult> chains, Pairing pairing,
                                                 const Taxonomy& taxonomy);

}  // namespace strandline::server::colabfold
