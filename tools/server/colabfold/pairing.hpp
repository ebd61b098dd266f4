// Matches the hits of a complex's chains by their species.
#pragma once
#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "search/result.hpp"

namespace strandline {
class Taxonomy;
}

namespace strandline::server::colabfold {

// A species gives a row if it has hits for at least two chains, or only if it has them for all.
enum class Pairing { greedy, complete };

// From the index of each chain that has hits in one species, to that of the best of them.
using PairedRow = std::map<std::size_t, std::size_t>;

// Rows with more chains come first, and then those with more bits. No two are the same.
[[nodiscard]] std::vector<PairedRow> paired_rows(std::span<const QueryResult> chains, Pairing pairing,
                                                 const Taxonomy& taxonomy);

}  // namespace strandline::server::colabfold
