#include "align/grid.hpp"

#include <algorithm>
#include <utility>

#include "align/starts.hpp"
#include "align/traceback.hpp"

namespace strandline {
namespace {

// About how many tiles a fresh start computes for each hot one.
constexpr std::uint64_t kTilesPerHotTile = 16;

}  // namespace

Grid::Grid(Tiling& tiling, const TileSet& seeds)
    : tiling_(tiling),
      sweep_{&starts_,
             [&tiling](TileIndex tile, const Inlet& inlet, bool is_start) {
                 return tiling.compute(tile, inlet, is_start);
             },
             tiling.min_score(), tiling.search().pool} {
    start_from(seeds);
}

bool Grid::has_alignment() {
    update();
    return !ends_.empty();
}

std::optional<Alignment> Grid::best() {
    if (!has_alignment()) return std::nullopt;
    if (stride_ > 1 && computed_tiles_ > kTilesPerHotTile * hot_tiles_) narrow_down();
    return trace_back(tiling_, sweep_, borders_, stride_, *ends_.begin());
}

void Grid::add(const Claim& claim) {
    for (const TileIndex tile : tiling_.add(claim))
        stale_.insert({tile.row / stride_, tile.column / stride_});
}

void Grid::use_masked_scores() {
    const PairSearch& search = tiling_.search();
    tiling_.use_masked_scores();
    std::set<TileIndex> live = start_blocks();
    for (const TileIndex tile : borders_.entered_tiles())
        live.insert({tile.row / stride_, tile.column / stride_});
    for (const TileIndex block : live) {
        const TileArea area = area_of(block);
        const Interval rows{tiling_.letters_of({area.rows.begin, 0}).query.begin,
                            tiling_.letters_of({area.rows.end - 1, 0}).query.end};
        if (search.subject_mask || masked_letters(rows, search.query_mask) > 0) stale_.insert(block);
    }
}

void Grid::start_from(const TileSet& seeds) {
    borders_ = {};
    findings_.clear();
    ends_.clear();
    hot_tiles_ = 0;
    starts_ = start_tiles(tiling_, seeds);
    const std::uint64_t affordable = tiling_.border_budget() / tiling_.tile_bytes();
    const std::uint32_t side = std::max(tiling_.rows(), tiling_.columns());
    for (stride_ = 1; stride_ < side && starts_.size() / stride_ > affordable;) stride_ *= 2;
    stale_.merge(start_blocks());
}

std::set<TileIndex> Grid::start_blocks() const {
    std::set<TileIndex> blocks;
    for (const auto& [column, rows] : starts_.runs())
        for (std::uint32_t row = rows.begin / stride_; row <= (rows.end - 1) / stride_; ++row)
            blocks.insert({row, column / stride_});
    return blocks;
}

void Grid::update() {
    while (!stale_.empty()) {
        update_wave();
        // This ends: a block that covers the whole matrix has no border.
        while (borders_.bytes() > tiling_.border_budget()) double_stride();
    }
}

void Grid::update_wave() {
    struct Job {
        TileIndex block;
        Findings findings = {};
        Borders borders = {};
    };
    std::vector<Job> jobs;
    for (const std::uint64_t wave = stale_.begin()->wave();
         !stale_.empty() && stale_.begin()->wave() == wave;)
        jobs.push_back({stale_.extract(stale_.begin()).value()});
    share_out(sweep_.pool, jobs.size(), std::uint64_t{stride_} * stride_, [&](std::size_t i) {
        jobs[i].findings = sweep_.run(area_of(jobs[i].block), borders_, &jobs[i].borders, stride_);
    });
    for (auto& [block, findings, borders] : jobs) {
        const TileArea area = area_of(block);
        if (borders_.replace(Borders::Side::top, area, borders)) stale_.insert({block.row + 1, block.column});
        if (borders_.replace(Borders::Side::left, area, borders))
            stale_.insert({block.row, block.column + 1});
        computed_tiles_ += findings.tiles;
        record(block, std::move(findings));
    }
}

void Grid::record(TileIndex block, Findings findings) {
    if (const auto old = findings_.extract(block)) {
        ends_.erase(old.mapped().best);
        hot_tiles_ -= old.mapped().hot.size();
    }
    if (findings.hot.size() == 0) return;
    ends_.insert(findings.best);
    hot_tiles_ += findings.hot.size();
    findings_.emplace(block, std::move(findings));
}

// Joins the blocks in fours.
void Grid::double_stride() {
    stride_ *= 2;
    borders_.thin_out(stride_);
    for (const TileIndex block : std::exchange(stale_, {})) stale_.insert({block.row / 2, block.column / 2});
    for (const auto& [block, part] : std::exchange(findings_, {})) {
        Findings& whole = findings_[{block.row / 2, block.column / 2}];
        whole.best = std::min(whole.best, part.best);
        whole.hot.add(part.hot);
    }
    ends_.clear();
    for (auto& [block, findings] : findings_) {
        findings.hot.settle();
        ends_.insert(findings.best);
    }
}

// Large blocks make small changes dear. Scores only fall, so every later alignment reaches min_score in a
// tile that is hot now, and those alone may fit into smaller blocks.
void Grid::narrow_down() {
    TileSet hot;
    for (const auto& [block, findings] : findings_) hot.add(findings.hot);
    hot.settle();
    start_from(hot);
    update();
    computed_tiles_ = 0;
}

TileArea Grid::area_of(TileIndex block) const {
    return block_around({block.row * stride_, block.column * stride_}, stride_,
                        {{0, tiling_.rows()}, {0, tiling_.columns()}});
}

}  // namespace strandline
