#include "scan/sites/cpu_sites.hpp"

#include <algorithm>

#include "scan/sites/tile_kernel.hpp"

namespace strandline::sites {
namespace {

// Windows overlap by a probe. A chunk passes its segments by a few, and then about fills four of the widest
// words.
ChunkShape shape_of_chunks(const ScanJob& job, const Probes& probes) {
    constexpr std::uint32_t kStartsInWindow = 16 * kTileRows;
    constexpr std::uint64_t kSegments = 2048 - 16;
    return {.windowing = {kStartsInWindow + probes.longest - 1, probes.longest - 1},
            .translated = job.subject_code != nullptr,
            .letters = 2 * kSegments * kStartsInWindow,
            .segments = kSegments};
}

void scan_chunk(const ScanJob& job, const Probes& probes, const Chunk& chunk,
                std::span<const cpu::Segment> segments, ThreadPool& pool) {
    std::vector<SiteTile> tiles;
    const std::uint32_t width = segments_in_word();
    for (std::uint32_t first = 0; first < segments.size(); first += width) {
        const auto some = segments.subspan(first, std::min<std::size_t>(width, segments.size() - first));
        for (std::uint32_t row = 0; row + probes.shortest <= some.front().letters.size(); row += kTileRows)
            tiles.push_back({some, first, row});
    }
    pool.for_each(tiles.size(), [&](std::size_t i) {
        Finds finds(job, probes, chunk);
        scan_tile(tiles[i], probes, job.max_mismatches.value_or(0), finds);
        finds.flush();
        job.listener->advance(0, 0);
    });
    job.listener->advance(probes.letters * chunk.residues, 0);
}

}  // namespace

void scan_on_cpu(const ScanJob& job, const ChunkSource& source, ThreadPool& pool) {
    const Probes probes(job);
    const ChunkShape shape = shape_of_chunks(job, probes);
    ChunkPlanner planner(job.subjects, shape);
    const auto plan_some = [&] {
        std::vector<Chunk> chunks;
        for (Chunk chunk; chunks.size() < std::size_t{8} * pool.size() && planner.next(chunk);)
            chunks.push_back(std::move(chunk));
        return chunks;
    };
    for (std::vector<Chunk> chunks; !(chunks = plan_some()).empty();) {
        pool.for_each(chunks.size(), [&](std::size_t i) {
            if (i + pool.size() < chunks.size()) prefetch_chunk(source, chunks[i + pool.size()]);
            const cpu::ChunkSegments letters(source, chunks[i], shape.windowing.warm_up, job.subject_code);
            scan_chunk(job, probes, chunks[i], letters.segments(), pool);
        });
    }
    job.listener->complete(job.subjects.bounds());
}

}  // namespace strandline::sites
