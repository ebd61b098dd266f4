// Keeps the scores of a pair up to date as alignments claim parts of it.
//
// Tiles are grouped into square blocks, and only the borders between blocks are stored. A block is computed
// again when pairs in it are claimed or a border that enters it changes. Blocks are single tiles unless that
// would take too much memory.
#pragma once
#include <map>
#include <optional>
#include <set>

#include "align/sweep.hpp"
#include "align/tiling.hpp"

namespace strandline {

class Grid {
public:
    // See start_tiles for `flagged`.
    Grid(Tiling& tiling, const TileSet& flagged);
    Grid(const Grid&) = delete;
    Grid& operator=(const Grid&) = delete;

    // Whether an alignment of the pairs not yet claimed reaches min_score.
    [[nodiscard]] bool has_alignment();
    // The best of those, if it scores `least`.
    [[nodiscard]] std::optional<Alignment> best(int least);

    void add(const Claim& claim);
    // Scores only fall by it, so the tiles in which alignments may begin stay the same.
    void use_masked_scores();

private:
    void start_from(const TileSet& flagged);
    [[nodiscard]] std::set<TileIndex> start_blocks() const;
    void update();
    void update_antidiagonal();
    void record(TileIndex block, SweepResult swept);
    void double_block_side();
    void narrow_down();
    [[nodiscard]] TileArea area_of(TileIndex block) const;

    Tiling& tiling_;
    TileSet starts_;
    Sweep sweep_;
    std::uint32_t block_side_ = 1;  // In tiles; a power of two.
    Borders borders_;
    std::set<TileIndex> stale_;                      // Blocks.
    std::map<TileIndex, SweepResult> swept_blocks_;  // Only those that have hit tiles.
    std::set<AlignmentEnd> ends_;                    // The best of each of those.
    std::uint64_t hit_tile_count_ = 0;
    std::uint64_t computed_tiles_ = 0;  // Since the starts were last narrowed down.
};

}  // namespace strandline
