// Takes chunks to a device, one after the other: fetches and unpacks each, and has some work done on it.
//
// A device has two or three pipes, each with its own thread, streams and buffers. While one pipe's kernels
// run, its next chunk travels; while they drain, or its thread collects results, the others fill the device.
#pragma once
#include <cstdint>

#include "gpu/chunk_layout.hpp"
#include "gpu/chunk_queue.hpp"
#include "gpu/feeder.hpp"
#include "gpu/memory_plan.hpp"
#include "gpu/turns.hpp"

namespace strandline::gpu {

// Some queries against all the chunks of a job.
struct Pass {
    const ScanJob& job;
    const ChunkList& chunks;
    std::uint64_t query_letters;  // As progress counts them.
    bool is_last;                 // Of the job.
};

struct PipeTotals {
    FeedTotals feed;
    Timeline kernels;
    std::uint64_t overflows = 0;
};

// What a pipe does with each chunk of a pass, in this order and in its stream.
class ChunkWork {
public:
    virtual ~ChunkWork() = default;

    // Before the letters are unpacked, since a large copy behind a kernel would hold up the aligner's too.
    virtual void prepare_async(const Chunk& chunk, const ChunkLayout& layout) = 0;
    virtual void launch_async(const Chunk& chunk, const ChunkLetters& letters) = 0;
    // Waits, and gives the job's listener the candidates. Returns how often the pool overflowed.
    [[nodiscard]] virtual std::uint64_t collect(const Chunk& chunk) = 0;
};

class Pipe {
public:
    // The device must be the calling thread's.
    Pipe(Device& its_device, const MemoryPlan& plan, const ChunkSource& source, ThreadPool& pool);

    // Works until the queue is empty or the turn is over, but on one chunk at least. May run in any thread.
    [[nodiscard]] PipeTotals run(const Pass& pass, ChunkQueue& queue, const Turn& turn, ChunkWork& work);

    // For the work: ends the launches since the last such call, and fetches their counters from the device.
    template <class Counts>
    void end_launches_async(const Counts* counters) {
        static_assert(sizeof(Counts) <= kCounterBytes);
        end_launches_async(counters, sizeof(Counts));
    }
    template <class Counts>
    [[nodiscard]] Counts wait_for_counters() {
        return *reinterpret_cast<const Counts*>(wait_for_launches());
    }
    // Comes before each launch that follows a wait, so that its time is counted.
    void start_launches_async() { record(started_, stream); }

    Device& device;
    const Stream stream = make_stream();
    [[nodiscard]] const PipeBuffers& buffers() const { return buffers_; }

private:
    static constexpr std::size_t kCounterBytes = 64;

    void unpack_chunk_async(const Chunk& chunk);
    void end_launches_async(const void* counters, std::size_t bytes);
    [[nodiscard]] const std::byte* wait_for_launches();

    const ChunkSource& source_;
    DeviceMemory memory_;
    PipeBuffers buffers_;
    PinnedMemory pinned_counters_ = allocate_pinned(kCounterBytes);
    Feeder feeder_;
    Event started_ = make_event(), ended_ = make_event();
    Timeline kernels_;
};

}  // namespace strandline::gpu
