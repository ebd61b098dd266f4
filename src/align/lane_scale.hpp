// Fits the scores of one tile into vector lanes of a given width.
#pragma once
#include <algorithm>
#include <cstdint>
#include <optional>

#include "align/tile.hpp"

namespace strandline {

// What is known of a tile's scores before it is computed.
struct ScoreRange {
    ScoreRange(const Tile& tile, GapCosts gaps);

    // Lower scores may be raised to this: it is what new alignments start from, or less than any cell gets
    // by a gap from the borders.
    int base = 0;
    int highest = 0;        // On the borders, or expected.
    bool has_gaps = false;  // Whether a gap above the base crosses a border.
};

// Lanes use wrapping arithmetic. There is room for a mismatch and a gap below the floor, and for a match
// above the ceiling, so the first score to pass the ceiling is still seen.
struct LaneScale {
    int base = 0;                // As a score.
    int floor = 0, ceiling = 0;  // As lane values; the floor stands for the base.
    int first = 0, extend = 0;   // Gap costs.

    // The score that a lane value of 0 stands for.
    [[nodiscard]] std::int64_t origin() const { return std::int64_t{base} - floor; }

    // Unsigned, because 32-bit lanes span more than an int.
    [[nodiscard]] int to_lane(int score) const {
        const unsigned above = static_cast<unsigned>(score > 0 ? std::max(score, base) : base) - base;
        return static_cast<int>(above + floor);
    }
    [[nodiscard]] int to_score(int lane) const {
        const unsigned above = static_cast<unsigned>(std::max(lane, floor)) - floor;
        return std::max(static_cast<int>(above + base), 0);
    }
};

// Nothing if lanes of this many bits are known to be too narrow.
[[nodiscard]] std::optional<LaneScale> fit_lanes(int bits, const ScoreRange& range,
                                                 const TileScoring& scoring);

}  // namespace strandline
