// A set of tiles, held as runs down the columns of tiles.
#pragma once
#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "sequence/sequence.hpp"

namespace strandline {

struct TileIndex {
    std::uint32_t row = 0, column = 0;

    // A tile needs only the antidiagonal before its own, so this is an order to compute them in.
    [[nodiscard]] constexpr std::uint64_t antidiagonal() const { return std::uint64_t{row} + column; }
    friend constexpr std::strong_ordering operator<=>(TileIndex a, TileIndex b) {
        return a.antidiagonal() != b.antidiagonal() ? a.antidiagonal() <=> b.antidiagonal()
                                                    : a.column <=> b.column;
    }
    friend constexpr bool operator==(TileIndex, TileIndex) = default;
};

// In tiles.
struct TileArea {
    Interval rows, columns;
};

struct TileRun {
    std::uint32_t column = 0;
    Interval rows;
    constexpr auto operator<=>(const TileRun&) const = default;
};

class TileSet {
public:
    // The other members see what is added only after sort_and_merge().
    void add(const TileRun& run);
    void add(const TileSet& other);
    void sort_and_merge();

    [[nodiscard]] bool contains(TileIndex tile) const;
    [[nodiscard]] std::uint64_t size() const { return tiles_; }

    // Ascending and apart.
    [[nodiscard]] std::span<const TileRun> runs() const { return {runs_.data(), merged_runs_}; }

    // The first tile within the area of each run that enters it.
    [[nodiscard]] std::vector<TileIndex> tops_of_runs(const TileArea& area) const;

private:
    // The first run that holds the tile or comes after it.
    [[nodiscard]] std::span<const TileRun>::iterator find(TileIndex tile) const;

    std::vector<TileRun> runs_;
    std::size_t merged_runs_ = 0;
    std::uint64_t tiles_ = 0;
};

}  // namespace strandline
