#include "align/sweep.hpp"

#include <algorithm>

namespace strandline {
namespace {

Interval block_around(std::uint32_t index, std::uint32_t block_side, Interval within) {
    const std::uint32_t begin = index - index % block_side;
    return {std::max(begin, within.begin), begin + std::min(block_side, within.end - begin)};
}

// Holds the tiles that are known to be live and not yet computed.
class PendingTiles {
public:
    struct Job {
        TileIndex tile;
        IncomingBorders incoming;
        bool is_start = false;
        TileResult result = {};
    };

    PendingTiles(const TileArea& area, const TileSet& starts, const Borders& entering)
        : area_(area), starts_(starts) {
        entering.collect(area, waiting_);
        // Only the top of a run is listed here; each tile of it then lists the next.
        for (const TileIndex tile : starts.tops_of_runs(area)) waiting_.try_emplace(tile);
    }

    // Overwrites `jobs` with the next antidiagonal; false at the end.
    bool next_antidiagonal(std::vector<Job>& jobs) {
        jobs.clear();
        while (!waiting_.empty() &&
               (jobs.empty() || waiting_.begin()->first.antidiagonal() == jobs[0].tile.antidiagonal())) {
            auto node = waiting_.extract(waiting_.begin());
            jobs.push_back({node.key(), std::move(node.mapped()), starts_.contains(node.key())});
        }
        return !jobs.empty();
    }

    void pass_on(Job& job) {
        const TileIndex below{job.tile.row + 1, job.tile.column}, beside{job.tile.row, job.tile.column + 1};
        if (below.row < area_.rows.end && (job.result.bottom || (job.is_start && starts_.contains(below))))
            waiting_[below].top = std::move(job.result.bottom);
        if (beside.column < area_.columns.end && job.result.right)
            waiting_[beside].left = std::move(job.result.right);
    }

private:
    TileArea area_;
    const TileSet& starts_;
    std::map<TileIndex, IncomingBorders> waiting_;
};

void keep_borders(const PendingTiles::Job& job, std::uint32_t block_side, const TileArea& area,
                  Borders& kept) {
    const auto [row, column] = job.tile;
    if (row == area.rows.begin) kept.set(Borders::Side::top, job.tile, job.incoming.top);
    if (column == area.columns.begin) kept.set(Borders::Side::left, job.tile, job.incoming.left);
    if ((row + 1) % block_side == 0) kept.set(Borders::Side::top, {row + 1, column}, job.result.bottom);
    if ((column + 1) % block_side == 0) kept.set(Borders::Side::left, {row, column + 1}, job.result.right);
}

}  // namespace

TileArea block_around(TileIndex tile, std::uint32_t block_side, const TileArea& within) {
    return {block_around(tile.row, block_side, within.rows),
            block_around(tile.column, block_side, within.columns)};
}

void Borders::set(Side side, TileIndex tile, Border border) {
    if (!border) return;
    add(side == Side::top ? Key{side, tile.row, tile.column} : Key{side, tile.column, tile.row},
        std::move(border));
}

IncomingBorders Borders::incoming_to(TileIndex tile) const {
    const auto find = [&](const Key& key) {
        const auto entry = borders_.find(key);
        return entry == borders_.end() ? nullptr : entry->second;
    };
    return {find({Side::top, tile.row, tile.column}), find({Side::left, tile.column, tile.row})};
}

std::vector<TileIndex> Borders::entered_tiles() const {
    std::vector<TileIndex> tiles;
    for (const auto& [key, border] : borders_) {
        const auto [side, line, place] = key;
        tiles.push_back(side == Side::top ? TileIndex{line, place} : TileIndex{place, line});
    }
    return tiles;
}

void Borders::collect(const TileArea& area, std::map<TileIndex, IncomingBorders>& incoming) const {
    for (const auto& [key, border] : along(Side::top, area.rows.begin, area.columns))
        incoming[{area.rows.begin, std::get<2>(key)}].top = border;
    for (const auto& [key, border] : along(Side::left, area.columns.begin, area.rows))
        incoming[{std::get<2>(key), area.columns.begin}].left = border;
}

bool Borders::replace(Side side, const TileArea& area, const Borders& fresh) {
    const std::uint32_t line = side == Side::top ? area.rows.end : area.columns.end;
    const Interval places = side == Side::top ? area.columns : area.rows;
    const auto before = along(side, line, places), after = fresh.along(side, line, places);
    const auto same = [](const auto& a, const auto& b) {
        return a.first == b.first && *a.second == *b.second;
    };
    if (std::equal(before.begin(), before.end(), after.begin(), after.end(), same)) return false;
    for (auto entry = before.begin(); entry != before.end();) entry = drop(entry);
    for (const auto& [key, border] : after) add(key, border);
    return true;
}

void Borders::thin_out(std::uint32_t block_side) {
    for (auto entry = borders_.cbegin(); entry != borders_.cend();)
        entry = std::get<1>(entry->first) % block_side == 0 ? std::next(entry) : drop(entry);
}

Borders::Line Borders::along(Side side, std::uint32_t line, Interval places) const {
    return {borders_.lower_bound({side, line, places.begin}), borders_.lower_bound({side, line, places.end})};
}

void Borders::add(const Key& key, Border border) {
    bytes_ += border->size() * sizeof(BorderCell);
    borders_.emplace(key, std::move(border));
}

Borders::Map::const_iterator Borders::drop(Map::const_iterator entry) {
    bytes_ -= entry->second->size() * sizeof(BorderCell);
    return borders_.erase(entry);
}

SweepResult Sweep::run(const TileArea& area, const Borders& entering, Borders* kept,
                       std::uint32_t block_side) const {
    SweepResult swept;
    PendingTiles pending(area, *starts, entering);
    std::vector<PendingTiles::Job> jobs;
    while (pending.next_antidiagonal(jobs)) {
        share_out(pool, jobs.size(), 1, [&](std::size_t i) {
            jobs[i].result = compute(jobs[i].tile, jobs[i].incoming, jobs[i].is_start);
        });
        for (PendingTiles::Job& job : jobs) {
            if (job.result.score >= min_score) {
                swept.best =
                    std::min(swept.best, AlignmentEnd{job.result.score, job.tile, job.result.column});
                swept.hit_tiles.add({job.tile.column, {job.tile.row, job.tile.row + 1}});
            }
            if (kept) keep_borders(job, block_side, area, *kept);
            pending.pass_on(job);
        }
        swept.tiles += jobs.size();
    }
    swept.hit_tiles.sort_and_merge();
    return swept;
}

void share_out(ThreadPool* pool, std::size_t count, std::uint64_t tiles,
               const std::function<void(std::size_t)>& body) {
    constexpr std::size_t kTilesPerTask = 4;  // Enough to outweigh waking a thread.
    const std::size_t group = tiles < kTilesPerTask ? kTilesPerTask : 1;
    if (!pool || count < 2 * group) {
        for (std::size_t i = 0; i < count; ++i) body(i);
        return;
    }
    pool->for_each((count + group - 1) / group, [&](std::size_t task) {
        for (std::size_t i = task * group; i < std::min(count, (task + 1) * group); ++i) body(i);
    });
}

}  // namespace strandline
