// Brings chunks to a device: from the database into a pinned buffer, and on by an asynchronous copy.
#pragma once
#include <cstddef>
#include <cstdint>
#include <span>

#include "gpu/device.hpp"
#include "gpu/timeline.hpp"
#include "support/thread_pool.hpp"

namespace strandline::gpu {

struct FeedTotals {
    Timeline staging, copies;
    std::uint64_t bytes = 0;
};

class Feeder {
public:
    // `transit` takes the letters that cannot stay resident.
    Feeder(const ChunkSource& source, ThreadPool& pool, Device& device, std::span<std::byte> transit);

    // Starts to copy what is not resident. The chunk before must have been released.
    void send_async(const Chunk& chunk);
    // Makes `stream` wait for the chunk sent last, and returns where its packed letters lie.
    [[nodiscard]] std::span<const PackedPart> receive_async(const Stream& stream);
    // Lets the next chunk take its place once `stream` has come this far.
    void release_async(const Stream& stream);

    // Waits for the last copy, and returns the totals since the last call.
    [[nodiscard]] FeedTotals drain();

private:
    void stage();
    void prefetch_after(const Chunk& chunk) const;
    void wait_for_copy();

    const ChunkSource& source_;
    ThreadPool& pool_;
    Device& device_;
    std::span<std::byte> transit_;
    PinnedMemory pinned_;
    Stream stream_ = make_stream();
    Event started_ = make_event(), copied_ = make_event(), released_ = make_event();
    Delivery delivery_;  // Of the chunk sent last.
    bool copying_ = false;
    FeedTotals totals_;
};

}  // namespace strandline::gpu
