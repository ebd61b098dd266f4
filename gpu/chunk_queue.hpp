// Hands out the chunks of one pass over the database to the pipes of all devices.
#pragma once
#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "gpu/device.hpp"
#include "scan/segments.hpp"

namespace strandline::gpu {

class ChunkQueue {
public:
    ChunkQueue(std::span<const Chunk> chunks, const std::deque<Device>& devices);

    // A device gets its own resident chunks first, then those of no device, then those of others.
    [[nodiscard]] std::optional<std::size_t> take(const Device& device);
    // Returns the subjects that are now complete: this chunk and all before it are done.
    [[nodiscard]] Range finish(std::size_t chunk);
    // Hands out no more.
    void close();

private:
    std::span<const Chunk> chunks_;
    std::mutex mutex_;
    struct Line {
        const Device* owner;
        std::deque<std::size_t> waiting = {};
    };
    std::vector<Line> lines_;  // The last has no owner.
    std::vector<bool> done_;
    std::size_t first_not_done_ = 0;
};

}  // namespace strandline::gpu
