// Brings chunks to a device: from the database into a pinned buffer, and on by an asynchronous copy.
#pragma once
#include <cstddef>
#include <cstdint>
#include <span>

#include "gpu/device.hpp"
#include "gpu/timeline.hpp"
#include "scan/segments.hpp"
#include "support/thread_pool.hpp"

namespace strandline::gpu {

struct FeedTotals {
    Timeline staging, copies;
    std::uint64_t bytes = 0;
};

class Feeder {
public:
    // `transit` takes the chunks that cannot stay resident.
    Feeder(const SubjectSource& source, ThreadPool& pool, Device& device, std::span<std::byte> transit);

    // Starts the copy, unless the chunk is resident. The chunk before must have been released.
    void send_async(std::size_t index, const Chunk& chunk);
    // Makes `stream` wait for the chunk sent last, and returns its packed letters.
    [[nodiscard]] const std::uint32_t* receive_async(const Stream& stream);
    // Lets the next chunk take its place once `stream` has come this far.
    void release_async(const Stream& stream);

    // Waits for the last copy, and returns the totals since the last call.
    [[nodiscard]] FeedTotals drain();

private:
    void stage(Range letters);
    void wait_for_copy();

    const SubjectSource& source_;
    ThreadPool& pool_;
    Device& device_;
    std::span<std::byte> transit_;
    PinnedMemory pinned_;
    Stream stream_ = make_stream();
    Event started_ = make_event(), copied_ = make_event(), released_ = make_event();
    std::byte* place_ = nullptr;  // Of the chunk sent last.
    bool copying_ = false;
    FeedTotals totals_;
};

}  // namespace strandline::gpu
