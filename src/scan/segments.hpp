// Cuts a database into chunks of segments: the pieces, of bounded length, that a scan runs over.
//
// A long sequence is cut into windows. Each but the first opens with `warm_up` letters that also end the
// window before. A scan starts such a window with every cell at threshold - 1, which is the most that an
// alignment can bring along without having been seen, and reports nothing until the warm-up is over. So the
// cell at which an alignment first reaches the threshold is always reported, however long the alignment.
#pragma once
#include <cstdint>
#include <vector>

#include "scan/subject_source.hpp"

namespace strandline {

struct Windowing {
    std::uint32_t length = 0;   // The longest segment.
    std::uint32_t warm_up = 0;  // Less than half of it.
};

// The windows of a sequence, in order. All but the first begin with a warm-up.
[[nodiscard]] std::vector<Interval> windows_of(std::uint32_t length, Windowing windowing);

// Segments of one length: the same window of the same frame of consecutive subjects.
struct SegmentRun {
    std::uint64_t first_subject = 0;
    std::uint64_t first_letter = 0;  // Of that subject, among the database's letters.
    std::uint32_t count = 0;
    std::uint32_t subject_length = 0;  // In stored letters.
    Interval window;                   // In letters of the frame. It warms up unless it begins at 0.
    int frame = 0;                     // 0 unless translated.
};

struct Chunk {
    Range letters;                 // All that the segments read; begins at a multiple of kPackingUnit.
    Range subjects;                // Those whose last segments lie here.
    std::vector<SegmentRun> runs;  // Longest windows first.
    std::uint32_t shortest_subject = 0, longest_subject = 0;
    std::uint64_t segments = 0;
    std::uint64_t residues = 0;  // Letters of all segments, without their warm-ups.
};

struct ChunkShape {
    Windowing windowing;
    bool translated = false;
    std::uint32_t whole_length = 0;  // A subject up to this length lies in one chunk.
    // Limits that a chunk passes by at most one such subject, or one window in six frames.
    std::uint64_t letters = 0, segments = 0;
};

// Yields the chunks of some subjects, in order.
class ChunkPlanner {
public:
    ChunkPlanner(const SubjectSource& source, Range subjects, const ChunkShape& shape);

    // Overwrites `chunk`; false at the end.
    bool next(Chunk& chunk);

private:
    void add_subjects(Chunk& chunk, const LengthRun& run, std::uint64_t count);
    void add_window(Chunk& chunk, const LengthRun& run);
    void add(Chunk& chunk, const SegmentRun& run) const;

    std::span<const LengthRun> runs_;  // From the one that holds subjects_.begin.
    Range subjects_;                   // Those not yet completed.
    ChunkShape shape_;
    std::uint32_t window_ = 0;  // The next of a subject that spans chunks.
};

}  // namespace strandline
