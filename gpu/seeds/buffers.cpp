#include "gpu/seeds/buffers.hpp"

#include "gpu/resources.hpp"
#include "scan/protein_seeds/finder.hpp"

namespace strandline::gpu {
namespace {

using namespace protein_seeds;

TextView take_text(BufferCutter& cutter, std::uint64_t bytes, std::uint64_t segments) {
    TextView text;
    cutter.take(text.bytes, bytes);
    cutter.take(text.segments, segments);
    cutter.take(text.groups, bytes / kGroupsPerWord);
    cutter.take(text.owners, bytes / kTextBlock);
    return text;
}

}  // namespace

QueryBuffers::QueryBuffers(const SeedRules& rules, std::uint64_t text_bytes, std::uint64_t segments,
                           std::byte* memory) {
    BufferCutter cutter(memory);
    view.text = take_text(cutter, text_bytes, segments);
    cutter.take(view.thresholds, segments);
    cutter.take(view.matrix, kMaxLetters);
    view.index.bucket_bits = bucket_bits(rules, text_bytes);
    const std::size_t starts = (std::size_t{1} << view.index.bucket_bits) * rules.shape_count + 1;
    cutter.take(view.index.starts, starts);
    cutter.take(view.index.places, text_bytes * rules.shape_count);
    cutter.take(view.index.scratch, index_scratch_bytes(starts));
    bytes = cutter.bytes();
}

ChunkBuffers::ChunkBuffers(const MemoryPlan& plan, const PipeBuffers& pipe) {
    constexpr std::uint64_t kBytesPerPair = 56;  // With the scratch of the sort.
    BufferCutter cutter(pipe.work_memory.data());
    const std::uint64_t warm_ups =
        (pipe.most_residues / (kWindowing.length - kWindowing.warm_up) + kFrames.size()) * kWindowing.warm_up;
    longest_text = take_text(cutter, text_size(pipe.most_residues + warm_ups + pipe.most_segments * kSpacing),
                             pipe.most_segments);
    const auto left = [&] {
        return pipe.work_memory.size() - std::min(cutter.bytes(), pipe.work_memory.size());
    };

    pool.capacity =
        std::min<std::uint64_t>(std::uint64_t{8} * plan.pool_capacity, left() / 3 * 2 / kBytesPerPair);
    cutter.take(pool.seen, std::size_t{2} * pool.capacity);
    cutter.take(pool.pairs, pool.capacity);
    cutter.take(pool.found, pool.capacity);
    for (auto& keys : pool.sort_keys) cutter.take(keys, pool.capacity);
    for (auto& order : pool.order) cutter.take(order, pool.capacity);
    cutter.take(pool.scratch, sort_scratch_bytes(pool.capacity));
    cutter.take(pool.counters, 1);
    cutter.take(borders, left() / sizeof(uint2));
}

TextView ChunkBuffers::text_of(std::span<const TextSegment> segments) const {
    const std::uint64_t bytes = text_size(segments.back().end());
    if (bytes > longest_text.bytes.size() || segments.size() > longest_text.segments.size())
        throw std::logic_error("a chunk has more segments than its buffer holds");
    return {longest_text.bytes.first(bytes), longest_text.segments.first(segments.size()),
            longest_text.groups.first(bytes / kGroupsPerWord), longest_text.owners.first(bytes / kTextBlock)};
}

}  // namespace strandline::gpu
