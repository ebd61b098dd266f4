#include "align/tile_set.hpp"

#include <algorithm>

namespace strandline {

void TileSet::add(const TileRun& run) {
    constexpr std::size_t kUnmergedRuns = 4096;
    runs_.push_back(run);
    if (runs_.size() > 2 * merged_runs_ + kUnmergedRuns) sort_and_merge();
}

void TileSet::add(const TileSet& other) {
    for (const TileRun& run : other.runs_) add(run);
}

void TileSet::sort_and_merge() {
    if (!std::ranges::is_sorted(runs_)) std::sort(runs_.begin(), runs_.end());
    merged_runs_ = 0;
    for (const TileRun& run : runs_) {
        TileRun* last = merged_runs_ > 0 ? &runs_[merged_runs_ - 1] : nullptr;
        if (last && last->column == run.column && last->rows.end >= run.rows.begin)
            last->rows.end = std::max(last->rows.end, run.rows.end);
        else
            runs_[merged_runs_++] = run;
    }
    runs_.resize(merged_runs_);
    tiles_ = 0;
    for (const TileRun& run : runs_) tiles_ += run.rows.size();
}

bool TileSet::contains(TileIndex tile) const {
    const auto run = find(tile);
    return run != runs().end() && run->column == tile.column && run->rows.begin <= tile.row;
}

std::vector<TileIndex> TileSet::tops_of_runs(const TileArea& area) const {
    std::vector<TileIndex> tiles;
    const std::uint32_t top = area.rows.begin;
    for (auto run = find({top, area.columns.begin}); run != runs().end() && run->column < area.columns.end;) {
        if (run->rows.end <= top) {
            run = find({top, run->column});
        } else if (run->rows.begin >= area.rows.end) {
            run = find({top, run->column + 1});
        } else {
            tiles.push_back({std::max(run->rows.begin, top), run->column});
            ++run;
        }
    }
    return tiles;
}

std::span<const TileRun>::iterator TileSet::find(TileIndex tile) const {
    return std::ranges::partition_point(runs(), [&](const TileRun& run) {
        return run.column != tile.column ? run.column < tile.column : run.rows.end <= tile.row;
    });
}

}  // namespace strandline
