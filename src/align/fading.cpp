#include "align/fading.hpp"

#include <algorithm>

namespace strandline {
namespace {

struct LivePart {
    std::size_t length = 0;  // Up to the last positive score.
    int highest = 0;
};

LivePart live_part(const Border& border) {
    if (!border) return {};
    LivePart part{border->size()};
    while ((*border)[part.length - 1].score == 0) --part.length;
    for (const BorderCell& cell : *border) part.highest = std::max(part.highest, cell.score);
    return part;
}

void lengthen(Border& border, std::size_t length) {
    if (!border || border->size() == length) return;
    auto cells = std::make_shared<std::vector<BorderCell>>(*border);
    cells->resize(length);
    border = std::move(cells);
}

}  // namespace

std::optional<TileResult> compute_if_fading(TileQuery& kernel, TileRows query, const TileScoring& scoring,
                                            const Tile& tile) {
    const LivePart top = live_part(tile.incoming.top), left = live_part(tile.incoming.left);
    // A guess at how far the scores last; a wrong one costs only time.
    const std::size_t margin = 24 + 2 * static_cast<std::size_t>(std::max(top.highest, left.highest)) /
                                        std::min(scoring.gaps.extend, -scoring.lowest);
    const std::size_t rows =
        std::min<std::size_t>(query.size(), in_whole_vectors(std::min(query.size(), left.length + margin)));
    const std::size_t columns = std::min(tile.subject.size(), top.length + margin);
    if (2 * rows * columns > query.size() * tile.subject.size()) return std::nullopt;

    const bool cuts_rows = rows < query.size(), cuts_columns = columns < tile.subject.size();
    Tile part = tile;
    part.subject = tile.subject.first(columns);
    part.wants_bottom |= cuts_rows;
    part.wants_right |= cuts_columns;
    kernel.assign(query.first(rows), scoring);
    TileResult result = kernel.compute(part);
    if ((cuts_rows && result.bottom) || (cuts_columns && result.right)) return std::nullopt;
    lengthen(result.bottom, tile.subject.size() + 1);
    lengthen(result.right, query.size());
    return result;
}

}  // namespace strandline
