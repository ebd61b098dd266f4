// Where an alignment first reaches a score, it scores more than at any cell before. So, read backwards from
// there, it stays positive all the way to its first cell, and below min_score plus one letter's score. A
// backward sweep from the flagged tiles, which follows positive scores and caps them, therefore passes that
// cell, and arrives with the score that the alignment reached.
#include "align/starts.hpp"

#include <algorithm>

#include "align/sweep.hpp"

namespace strandline {
namespace {

TileSet all_tiles(const Tiling& tiling) {
    TileSet tiles;
    for (std::uint32_t column = 0; column < tiling.columns(); ++column)
        tiles.add({column, {0, tiling.rows()}});
    tiles.sort_and_merge();
    return tiles;
}

TileSet mirrored(const Tiling& tiling, const TileSet& tiles) {
    TileSet image;
    for (const auto& [column, rows] : tiles.runs())
        image.add({tiling.columns() - 1 - column, {tiling.rows() - rows.end, tiling.rows() - rows.begin}});
    image.sort_and_merge();
    return image;
}

void apply_cap(Border& border, int cap) {
    if (!border || std::ranges::none_of(*border, [&](BorderCell cell) { return cell.score > cap; })) return;
    auto cells = std::make_shared<std::vector<BorderCell>>(*border);
    for (BorderCell& cell : *cells) cell = {std::min(cell.score, cap), std::min(cell.gap, cap)};
    border = std::move(cells);
}

Border level_border(std::size_t length, int score) {
    return std::make_shared<const std::vector<BorderCell>>(length, BorderCell{score, score});
}

bool is_deep_inside(const TileSet& flagged, TileIndex tile) {
    const auto [row, column] = tile;
    return row >= 2 && column >= 2 && flagged.contains({row - 1, column}) &&
           flagged.contains({row, column - 1}) && flagged.contains({row - 1, column - 1}) &&
           flagged.contains({row - 2, column - 2});
}

}  // namespace

TileSet tiles_of_regions(const Tiling& tiling) {
    const PairSearch& search = tiling.search();
    if (search.regions.empty()) return all_tiles(tiling);
    TileSet tiles;
    for (const auto& [query, subject] : search.regions) {
        const std::uint32_t query_end = std::min(query.end, search.query.length());
        const std::uint32_t subject_end = std::min(subject.end, search.subject->length());
        if (query.begin >= query_end || subject.begin >= subject_end ||
            tiling.gains_nothing({query.begin, query_end}))
            continue;
        const TileIndex first = tiling.tile_at(query.begin, subject.begin);
        const TileIndex last = tiling.tile_at(query_end - 1, subject_end - 1);
        for (std::uint32_t column = first.column; column <= last.column; ++column)
            tiles.add({column, {first.row, last.row + 1}});
    }
    tiles.sort_and_merge();
    return tiles;
}

TileSet start_tiles(const Tiling& tiling, const TileSet& flagged) {
    const int arriving = std::clamp(tiling.search().region_score, 1, tiling.min_score());
    const std::uint32_t rows = tiling.rows(), columns = tiling.columns();
    const std::int64_t cap = std::int64_t{tiling.min_score()} + tiling.best_letter_score();
    const bool could_overflow =
        cap + std::int64_t{tiling.letters_of({}).subject.size()} * tiling.best_letter_score() > kMaxScore;
    if (could_overflow || 2 * flagged.size() >= std::uint64_t{rows} * columns) return all_tiles(tiling);

    const auto compute = [&, cap = static_cast<int>(cap)](TileIndex image, const IncomingBorders& incoming,
                                                          bool is_flagged) {
        const TileIndex tile{rows - 1 - image.row, columns - 1 - image.column};
        // The cap bounds whatever such a tile would pass on, and its neighbours wear the excess down.
        if (is_flagged && is_deep_inside(flagged, tile))
            return TileResult{cap, 0, level_border(tiling.letters_of(tile).subject.size() + 1, cap),
                              level_border(tiling.backward_rows(tile), cap)};
        TileResult result = tiling.compute_backwards(tile, incoming, is_flagged);
        apply_cap(result.bottom, cap);
        apply_cap(result.right, cap);
        return result;
    };
    const TileSet images = mirrored(tiling, flagged);
    const Sweep sweep{&images, compute, arriving, tiling.search().pool};
    return mirrored(tiling, sweep.run({{0, rows}, {0, columns}}, {}, nullptr, 1).hit_tiles);
}

}  // namespace strandline
