#include "align/tile_set.hpp"

#include <algorithm>

namespace strandline {

void TileSet::add(const TileRun& run) {
    constexpr std::size_t kLooseRuns = 4096;
    runs_.push_back(run);
    if (runs_.size() > 2 * settled_ + kLooseRuns) settle();
}

void TileSet::add(const TileSet& other) {
    for (const TileRun& run : other.runs_) add(run);
}

void TileSet::settle() {
    if (!std::ranges::is_sorted(runs_)) std::sort(runs_.begin(), runs_.end());
    settled_ = 0;
    for (const TileRun& run : runs_) {
        TileRun* last = settled_ > 0 ? &runs_[settled_ - 1] : nullptr;
        if (last && last->column == run.column && last->rows.end >= run.rows.begin)
            last->rows.end = std::max(last->rows.end, run.rows.end);
        else
            runs_[settled_++] = run;
    }
    runs_.resize(settled_);
    tiles_ = 0;
    for (const TileRun& run : runs_) tiles_ += run.rows.size();
}

bool TileSet::contains(TileIndex tile) const {
    const auto all = runs();
    const auto run = std::ranges::partition_point(all, [&](const TileRun& other) {
        return other.column != tile.column ? other.column < tile.column : other.rows.end <= tile.row;
    });
    return run != all.end() && run->column == tile.column && run->rows.begin <= tile.row;
}

std::span<const TileRun> TileSet::runs(Interval columns) const {
    const auto all = runs();
    return {std::ranges::lower_bound(all, columns.begin, {}, &TileRun::column),
            std::ranges::lower_bound(all, columns.end, {}, &TileRun::column)};
}

}  // namespace strandline
