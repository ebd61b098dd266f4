// Finds the tiles in which alignments may begin.
#pragma once
#include "align/tile_set.hpp"
#include "align/tiling.hpp"

namespace strandline {

// The tiles that the pair's regions touch, or all if it has none.
[[nodiscard]] TileSet tiles_of_regions(const Tiling& tiling);

// Holds the first cell of each alignment that, in a `flagged` tile, first reaches some score from
// region_score to min_score.
[[nodiscard]] TileSet start_tiles(const Tiling& tiling, const TileSet& flagged);

}  // namespace strandline
