#include "align/grid.hpp"

#include <algorithm>
#include <utility>

#include "align/starts.hpp"
#include "align/traceback.hpp"

namespace strandline {
namespace {

// About how many tiles a fresh start computes for each hit tile.
constexpr std::uint64_t kTilesPerHitTile = 16;

}  // namespace

Grid::Grid(Tiling& tiling, const TileSet& flagged)
    : tiling_(tiling),
      sweep_{&starts_,
             [&tiling](TileIndex tile, const IncomingBorders& incoming, bool is_start) {
                 return tiling.compute(tile, incoming, is_start);
             },
             tiling.min_score(), tiling.search().pool} {
    start_from(flagged);
}

bool Grid::has_alignment() {
    update();
    return !ends_.empty();
}

std::optional<Alignment> Grid::best(int least) {
    if (!has_alignment() || ends_.begin()->score < least) return std::nullopt;
    if (block_side_ > 1 && computed_tiles_ > kTilesPerHitTile * hit_tile_count_) narrow_down();
    return trace_back(tiling_, sweep_, borders_, block_side_, *ends_.begin());
}

void Grid::add(const Claim& claim) {
    for (const TileIndex tile : tiling_.add(claim))
        stale_.insert({tile.row / block_side_, tile.column / block_side_});
}

void Grid::use_masked_scores() {
    const PairSearch& search = tiling_.search();
    tiling_.use_masked_scores();
    std::set<TileIndex> live = start_blocks();
    for (const TileIndex tile : borders_.entered_tiles())
        live.insert({tile.row / block_side_, tile.column / block_side_});
    for (const TileIndex block : live) {
        const TileArea area = area_of(block);
        const Interval rows{tiling_.letters_of({area.rows.begin, 0}).query.begin,
                            tiling_.letters_of({area.rows.end - 1, 0}).query.end};
        if (search.subject_mask || masked_letters(rows, search.query_mask) > 0) stale_.insert(block);
    }
}

void Grid::start_from(const TileSet& flagged) {
    borders_ = {};
    swept_blocks_.clear();
    ends_.clear();
    hit_tile_count_ = 0;
    starts_ = start_tiles(tiling_, flagged);
    const std::uint64_t affordable = tiling_.border_budget() / tiling_.tile_bytes();
    const std::uint32_t longer_side = std::max(tiling_.rows(), tiling_.columns());
    for (block_side_ = 1; block_side_ < longer_side && starts_.size() / block_side_ > affordable;)
        block_side_ *= 2;
    stale_.merge(start_blocks());
}

std::set<TileIndex> Grid::start_blocks() const {
    std::set<TileIndex> blocks;
    for (const auto& [column, rows] : starts_.runs())
        for (std::uint32_t row = rows.begin / block_side_; row <= (rows.end - 1) / block_side_; ++row)
            blocks.insert({row, column / block_side_});
    return blocks;
}

void Grid::update() {
    while (!stale_.empty()) {
        update_antidiagonal();
        // This ends: a block that covers the whole matrix has no border.
        while (borders_.bytes() > tiling_.border_budget()) double_block_side();
    }
}

void Grid::update_antidiagonal() {
    struct Job {
        TileIndex block;
        SweepResult swept = {};
        Borders borders = {};
    };
    std::vector<Job> jobs;
    for (const std::uint64_t antidiagonal = stale_.begin()->antidiagonal();
         !stale_.empty() && stale_.begin()->antidiagonal() == antidiagonal;)
        jobs.push_back({stale_.extract(stale_.begin()).value()});
    share_out(sweep_.pool, jobs.size(), std::uint64_t{block_side_} * block_side_, [&](std::size_t i) {
        jobs[i].swept = sweep_.run(area_of(jobs[i].block), borders_, &jobs[i].borders, block_side_);
    });
    for (auto& [block, swept, borders] : jobs) {
        const TileArea area = area_of(block);
        if (borders_.replace(Borders::Side::top, area, borders)) stale_.insert({block.row + 1, block.column});
        if (borders_.replace(Borders::Side::left, area, borders))
            stale_.insert({block.row, block.column + 1});
        computed_tiles_ += swept.tiles;
        record(block, std::move(swept));
    }
}

void Grid::record(TileIndex block, SweepResult swept) {
    if (const auto old = swept_blocks_.extract(block)) {
        ends_.erase(old.mapped().best);
        hit_tile_count_ -= old.mapped().hit_tiles.size();
    }
    if (swept.hit_tiles.size() == 0) return;
    ends_.insert(swept.best);
    hit_tile_count_ += swept.hit_tiles.size();
    swept_blocks_.emplace(block, std::move(swept));
}

// Joins the blocks in fours.
void Grid::double_block_side() {
    block_side_ *= 2;
    borders_.thin_out(block_side_);
    for (const TileIndex block : std::exchange(stale_, {})) stale_.insert({block.row / 2, block.column / 2});
    for (const auto& [block, part] : std::exchange(swept_blocks_, {})) {
        SweepResult& whole = swept_blocks_[{block.row / 2, block.column / 2}];
        whole.best = std::min(whole.best, part.best);
        whole.hit_tiles.add(part.hit_tiles);
    }
    ends_.clear();
    for (auto& [block, swept] : swept_blocks_) {
        swept.hit_tiles.sort_and_merge();
        ends_.insert(swept.best);
    }
}

// Large blocks make small changes dear. Scores only fall, so every later alignment reaches min_score in one
// of the present hit tiles, and those alone may fit into smaller blocks.
void Grid::narrow_down() {
    TileSet hit_tiles;
    for (const auto& [block, swept] : swept_blocks_) hit_tiles.add(swept.hit_tiles);
    hit_tiles.sort_and_merge();
    start_from(hit_tiles);
    update();
    computed_tiles_ = 0;
}

TileArea Grid::area_of(TileIndex block) const {
    return block_around({block.row * block_side_, block.column * block_side_}, block_side_,
                        {{0, tiling_.rows()}, {0, tiling_.columns()}});
}

}  // namespace strandline
