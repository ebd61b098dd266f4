// Follows an alignment back from its end by the tie rule, computing tiles again from stored borders.
#pragma once
#include "align/sweep.hpp"
#include "align/tiling.hpp"

namespace strandline {

// `borders` are what `sweep` leaves on the lines between blocks of `block_side` tiles, a power of two.
[[nodiscard]] Alignment trace_back(Tiling& tiling, const Sweep& sweep, const Borders& borders,
                                   std::uint32_t block_side, const AlignmentEnd& end);

}  // namespace strandline
