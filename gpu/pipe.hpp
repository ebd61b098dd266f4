// Takes chunks through a device, one after the other: unpack, scan, rescore, hand the candidates on.
//
// A device has two or three pipes, each with its own thread, streams and buffers. While one pipe's kernels
// run, its next chunk travels; while they drain, or its thread collects results, the others fill the device.
#pragma once
#include <cstdint>

#include "gpu/chunk_queue.hpp"
#include "gpu/feeder.hpp"
#include "gpu/memory_plan.hpp"
#include "gpu/tape.hpp"
#include "scan/bound_scoring.hpp"

namespace strandline::gpu {

// One tape against all the chunks of a job.
struct Pass {
    const ScanJob& job;
    const BoundScoring& scoring;
    const Tape& tape;
    const ChunkList& chunks;
    ChunkQueue& queue;
    bool is_last;  // Of the job.
};

struct PipeTotals {
    FeedTotals feed;
    Timeline kernels;
    std::uint64_t overflows = 0;
};

class Pipe {
public:
    // The device must be the calling thread's.
    Pipe(Device& device, const MemoryPlan& plan, const ChunkSource& source, ThreadPool& pool);

    // Works until the pass's queue is empty. May run in any thread.
    [[nodiscard]] PipeTotals run(const Pass& pass);

private:
    void load_tape_async(const Pass& pass);
    void load_chunk_async(const Pass& pass, const Chunk& chunk);
    void load_thresholds_async(const Pass& pass, const Chunk& chunk);
    void unpack_chunk_async(const Chunk& chunk);
    void launch_async(const Pass& pass, const Chunk& chunk, const ScanPart& part);
    void collect(const Pass& pass, const Chunk& chunk, const ScanPart& part, PipeTotals& totals);
    void deliver(const Pass& pass, const Chunk& chunk);

    Device& device_;
    const ChunkSource& source_;
    DeviceMemory memory_;
    PipeBuffers buffers_;
    PinnedMemory pinned_counters_;
    const Counters& counters_;  // Of the last launch that was waited for.
    Feeder feeder_;
    Stream stream_ = make_stream();
    Event started_ = make_event(), ended_ = make_event();
    TapeView tape_{};
    ChunkView chunk_{};
    BoundCosts costs_{};
};

}  // namespace strandline::gpu
