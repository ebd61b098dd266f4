#include "gpu/pipe.hpp"

#include <algorithm>
#include <utility>

namespace strandline::gpu {

Pipe::Pipe(Device& its_device, const MemoryPlan& plan, const ChunkSource& source, ThreadPool& pool)
    : device(its_device),
      source_(source),
      memory_(allocate_on_device(PipeBuffers(plan, nullptr).bytes)),
      buffers_(plan, memory_.get()),
      feeder_(source, pool, device, buffers_.packed) {}

PipeTotals Pipe::run(const Pass& pass, ChunkQueue& queue, const Turn& turn, ChunkWork& work) {
    check(cudaSetDevice(device.index), "use the GPU");
    const auto fetch = [&]() -> std::optional<std::pair<std::size_t, Chunk>> {
        const std::optional<std::size_t> index = queue.take(device);
        if (!index) return std::nullopt;
        Chunk chunk = pass.chunks.plan(*index);
        feeder_.send_async(chunk);
        return std::pair(*index, std::move(chunk));
    };
    kernels_ = {};
    std::uint64_t overflows = 0;
    auto next = fetch();
    if (next && pass.job.subject_code != nullptr)
        upload_async(pass.job.subject_code->table(), buffers_.codons, stream);
    while (next) {
        const auto [index, chunk] = std::move(*next);
        const ChunkLayout layout = lay_out(chunk);
        work.prepare_async(chunk, layout);
        upload_async(layout.runs, buffers_.runs, stream);
        unpack_chunk_async(chunk);
        work.launch_async(
            chunk, {buffers_.letters.data(), buffers_.runs.data(),
                    static_cast<std::uint32_t>(layout.runs.size()), layout.segments, buffers_.codons.data()});
        next = turn.is_over() ? std::nullopt : fetch();
        overflows += work.collect(chunk);
        pass.job.listener->advance(pass.query_letters * chunk.residues, 0);
        const Range complete = queue.finish(index);
        if (pass.is_last && complete.size() > 0) pass.job.listener->complete(complete);
    }
    return {feeder_.drain(), std::move(kernels_), overflows};
}

void Pipe::unpack_chunk_async(const Chunk& chunk) {
    const std::span<const PackedPart> parts = feeder_.receive_async(stream);
    upload_async(parts, buffers_.packed_parts, stream);
    start_launches_async();
    unpack_async(buffers_.packed_parts.first(parts.size()), chunk.letter_count(),
                 source_.catalog().alphabet(), buffers_.letters.data(), stream.get());
    feeder_.release_async(stream);
    const std::vector<AmbiguityRun> runs = chunk_ambiguities(source_, chunk);
    for (std::span<const AmbiguityRun> left = runs; !left.empty();) {
        const auto some = left.first(std::min(left.size(), buffers_.ambiguities.size()));
        upload_async(some, buffers_.ambiguities, stream);
        apply_ambiguities_async(buffers_.ambiguities.data(), some.size(), buffers_.letters.data(),
                                stream.get());
        left = left.subspan(some.size());
    }
}

void Pipe::end_launches_async(const void* counters, std::size_t bytes) {
    check(cudaGetLastError(), "start a GPU kernel");
    check(cudaMemcpyAsync(pinned_counters_.get(), counters, bytes, cudaMemcpyDeviceToHost, stream.get()),
          "copy from the GPU");
    record(ended_, stream);
}

const std::byte* Pipe::wait_for_launches() {
    wait_for(ended_);
    kernels_.add(device.time_of(started_), device.time_of(ended_));
    return pinned_counters_.get();
}

}  // namespace strandline::gpu
