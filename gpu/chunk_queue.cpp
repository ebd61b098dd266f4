#include "gpu/chunk_queue.hpp"

#include <algorithm>

namespace strandline::gpu {

ChunkList::ChunkList(SubjectSet subjects, const ChunkShape& shape)
    : subjects_(std::move(subjects)), shape_(shape) {
    ChunkPlanner planner(subjects_, shape_);
    Chunk chunk;
    for (ChunkStart start; planner.next_unsorted(chunk); start = planner.start_of_next()) {
        const Range middle = chunk.parts[chunk.parts.size() / 2].letters;
        entries_.push_back({start, chunk.subjects, middle.begin + middle.size() / 2});
    }
}

Chunk ChunkList::plan(std::size_t index) const {
    Chunk chunk;
    ChunkPlanner(subjects_, shape_, entries_[index].start).next(chunk);
    return chunk;
}

ChunkQueue::ChunkQueue(const ChunkList& chunks, const std::deque<Device>& devices)
    : chunks_(chunks), done_(chunks.size()) {
    for (const Device& device : devices) lines_.push_back({&device});
    lines_.push_back({nullptr});
    for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) {
        const auto holds_it = [&](const Line& line) {
            return !line.owner || line.owner->resident.holds(chunks.middle_letter(chunk));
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
    return {chunks_.subjects_of(first).begin, chunks_.subjects_of(first_not_done_ - 1).end};
}

bool ChunkQueue::is_empty() {
    const std::lock_guard lock(mutex_);
    return std::ranges::all_of(lines_, [](const Line& line) { return line.waiting.empty(); });
}

void ChunkQueue::close() {
    const std::lock_guard lock(mutex_);
    for (Line& line : lines_) line.waiting.clear();
}

}  // namespace strandline::gpu
