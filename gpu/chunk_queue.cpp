#include "gpu/chunk_queue.hpp"

#include <algorithm>

namespace strandline::gpu {

ChunkQueue::ChunkQueue(std::span<const Chunk> chunks, const std::deque<Device>& devices)
    : chunks_(chunks), done_(chunks.size()) {
    for (const Device& device : devices) lines_.push_back({&device});
    lines_.push_back({nullptr});
    for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) {
        const auto holds_it = [&](const Line& line) {
            return !line.owner || line.owner->resident.find(chunk);
        };
        std::ranges::find_if(lines_, holds_it)->waiting.push_back(chunk);
    }
}

std::optional<std::size_t> ChunkQueue::take(const Device& device) {
    const std::lock_guard lock(mutex_);
    auto line = std::ranges::find(lines_, &device, &Line::owner);
    if (line->waiting.empty()) line = lines_.end() - 1;
    if (line->waiting.empty())
        line = std::ranges::max_element(lines_, {}, [](const Line& other) { return other.waiting.size(); });
    if (line->waiting.empty()) return std::nullopt;
    const std::size_t chunk = line->waiting.front();
    line->waiting.pop_front();
    return chunk;
}

Range ChunkQueue::finish(std::size_t chunk) {
    const std::lock_guard lock(mutex_);
    done_[chunk] = true;
    const std::size_t first = first_not_done_;
    while (first_not_done_ < done_.size() && done_[first_not_done_]) ++first_not_done_;
    if (first == first_not_done_) return {};
    return {chunks_[first].subjects.begin, chunks_[first_not_done_ - 1].subjects.end};
}

void ChunkQueue::close() {
    const std::lock_guard lock(mutex_);
    for (Line& line : lines_) line.waiting.clear();
}

}  // namespace strandline::gpu
