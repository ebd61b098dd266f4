// Cuts a set of subjects into chunks, from the catalog alone.
#pragma once
#include <cstdint>

#include "scan/chunk.hpp"
#include "scan/segments.hpp"
#include "scan/subject_set.hpp"

namespace strandline {

struct ChunkShape {
    Windowing windowing;
    bool translated = false;
    std::uint32_t whole_length = 0;  // A subject up to this length lies in one chunk.
    // Limits that a chunk passes by at most one such subject, or one window in six frames, and the letters
    // that lead up to it: kLongestGapRead and two packing units.
    std::uint64_t letters = 0, segments = 0;
    int only_frame = 0;  // Of a translation; 0 means all six.
    friend bool operator==(const ChunkShape&, const ChunkShape&) = default;
};

struct ChunkStart {
    std::uint64_t subject = 0;
    std::uint32_t window = 0;  // The next of a subject that spans chunks.
};

// Yields chunks in order, whose subjects adjoin. They end with the set; before the first lie only subjects
// too short for a segment.
class ChunkPlanner {
public:
    // The set must outlive the planner. From the start of any chunk, it yields the same chunks again.
    ChunkPlanner(const SubjectSet& subjects, const ChunkShape& shape, ChunkStart start = {})
        : subjects_(subjects), shape_(shape), next_(start) {}

    // Overwrites `chunk`; false at the end.
    bool next(Chunk& chunk);
    // The same, but quicker, for a caller that does not need the chunk's runs in order.
    bool next_unsorted(Chunk& chunk);
    [[nodiscard]] ChunkStart start_of_next() const { return next_; }

private:
    [[nodiscard]] bool has_room(const Chunk& chunk, const LengthRun& run) const;
    void add_subjects(Chunk& chunk, LengthRun run);
    void add_window(Chunk& chunk, const LengthRun& run);
    void add(Chunk& chunk, const SegmentRun& run) const;

    const SubjectSet& subjects_;
    ChunkShape shape_;
    ChunkStart next_;
};

}  // namespace strandline
