// Computes the live tiles of an area, antidiagonal by antidiagonal, in memory linear in its sides.
// A tile is live if alignments may begin in it or a positive score enters it.
#pragma once
#include <functional>
#include <map>
#include <tuple>

#include "align/tile.hpp"
#include "align/tile_set.hpp"
#include "support/thread_pool.hpp"

namespace strandline {

// The square block that holds a tile, on a grid of such blocks, cut to `within`. Its side counts tiles.
[[nodiscard]] TileArea block_around(TileIndex tile, std::uint32_t block_side, const TileArea& within);

// Borders that are not null, each under the tile that it enters.
class Borders {
public:
    enum class Side : std::uint8_t { top, left };

    void set(Side side, TileIndex tile, Border border);

    [[nodiscard]] IncomingBorders incoming_to(TileIndex tile) const;

    // Some twice.
    [[nodiscard]] std::vector<TileIndex> entered_tiles() const;

    // Adds what enters an area to `incoming`, by tile.
    void collect(const TileArea& area, std::map<TileIndex, IncomingBorders>& incoming) const;

    // Makes the borders that leave an area by one side equal to those in `fresh`; false if they were.
    bool replace(Side side, const TileArea& area, const Borders& fresh);

    // Drops all but those on the lines between blocks.
    void thin_out(std::uint32_t block_side);

    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

private:
    // The side, the line between tiles and the place along it.
    using Key = std::tuple<Side, std::uint32_t, std::uint32_t>;
    using Map = std::map<Key, Border>;

    struct Line {
        Map::const_iterator first, last;
        [[nodiscard]] Map::const_iterator begin() const { return first; }
        [[nodiscard]] Map::const_iterator end() const { return last; }
    };

    [[nodiscard]] Line along(Side side, std::uint32_t line, Interval places) const;
    void add(const Key& key, Border border);
    Map::const_iterator drop(Map::const_iterator entry);

    Map borders_;
    std::uint64_t bytes_ = 0;
};

// Where an alignment ends, but for its row within the tile. The better of two is the lesser.
struct AlignmentEnd {
    int score = 0;
    TileIndex tile;
    std::uint32_t column = 0;  // Within the tile.

    friend bool operator<(const AlignmentEnd& a, const AlignmentEnd& b) {
        return std::tie(b.score, a.tile.column, a.column, a.tile.row) <
               std::tie(a.score, b.tile.column, b.column, b.tile.row);
    }
};

struct SweepResult {
    AlignmentEnd best;        // Its score is 0 if there is no hit tile.
    TileSet hit_tiles;        // The tiles that reach min_score.
    std::uint64_t tiles = 0;  // Computed.
};

struct Sweep {
    const TileSet* starts = nullptr;
    std::function<TileResult(TileIndex, const IncomingBorders&, bool is_start)> compute;
    int min_score = 1;
    ThreadPool* pool = nullptr;

    // Reads what enters the area from `entering`. Unless `kept` is null, it gets the borders on the lines
    // between blocks of `block_side` tiles, within the area and around it.
    SweepResult run(const TileArea& area, const Borders& entering, Borders* kept,
                    std::uint32_t block_side) const;
};

// Calls body(0) ... body(count - 1), on the pool if there is one and each call's `tiles` make that pay.
void share_out(ThreadPool* pool, std::size_t count, std::uint64_t tiles,
               const std::function<void(std::size_t)>& body);

}  // namespace strandline
