// A short cut for the many tiles in which weak scores enter and soon die.
#pragma once
#include <optional>

#include "align/tile.hpp"

namespace strandline {

// Computes only the part of a tile next to its borders, and returns the result if no positive score leaves
// that part for the rest. No alignment may begin in the tile, and its cells must not be wanted.
[[nodiscard]] std::optional<TileResult> compute_if_fading(TileQuery& kernel, TileRows query,
                                                          const TileScoring& scoring, const Tile& tile);

}  // namespace strandline
