// Hands out the chunks of one pass over the subjects to the pipes of all devices.
#pragma once
#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "gpu/device.hpp"
#include "scan/chunk_planner.hpp"

namespace strandline::gpu {

// The chunks of a set of subjects. Only their starts are kept, since the segments of 10^12 bases would take
// gigabytes.
class ChunkList {
public:
    ChunkList(SubjectSet subjects, const ChunkShape& shape);

    [[nodiscard]] const SubjectSet& subjects() const { return subjects_; }
    [[nodiscard]] const ChunkShape& shape() const { return shape_; }
    [[nodiscard]] std::size_t size() const { return entries_.size(); }

    [[nodiscard]] Chunk plan(std::size_t index) const;
    [[nodiscard]] Range subjects_of(std::size_t index) const { return entries_[index].subjects; }
    [[nodiscard]] std::uint64_t middle_letter(std::size_t index) const {
        return entries_[index].middle_letter;
    }

private:
    struct Entry {
        ChunkStart start;
        Range subjects;
        std::uint64_t middle_letter;
    };

    SubjectSet subjects_;
    ChunkShape shape_;
    std::vector<Entry> entries_;
};

class ChunkQueue {
public:
    ChunkQueue(const ChunkList& chunks, const std::deque<Device>& devices);

    // A device gets the chunks whose letters it holds first, then those of no device, then those of others.
    [[nodiscard]] std::optional<std::size_t> take(const Device& device);
    // Returns the subjects that are now complete: this chunk and all before it are done.
    [[nodiscard]] Range finish(std::size_t chunk);
    // Hands out no more.
    void close();
    [[nodiscard]] bool is_empty();

private:
    const ChunkList& chunks_;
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
