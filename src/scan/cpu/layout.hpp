// How a job is cut into segments, and which of them take the lanes.
#pragma once
#include <cstdint>
#include <vector>

#include "scan/chunk_planner.hpp"
#include "scan/cpu/lane_kernel.hpp"
#include "scan/scanner.hpp"

namespace strandline::cpu {

// A window of a query strand, or of a subject in one frame.
struct Segment {
    Letters letters;
    std::uint64_t owner = 0;         // The strand or the subject.
    std::uint32_t owner_length = 0;  // In stored letters.
    std::uint32_t begin = 0;         // Of the window.
    std::uint32_t warm_up = 0;
    std::int8_t frame = 0;
    bool is_whole = false;            // It is the only window.
    const ByteRow* scores = nullptr;  // One for each letter, of a strand that has scores by position.

    [[nodiscard]] std::uint32_t new_letters() const { return letters.size() - warm_up; }
};

struct Layout {
    // Subjects take the lanes and queries the rows, unless there are too few subjects to fill the lanes.
    bool queries_in_lanes = false;
    Windowing query_windowing;
    ChunkShape chunk_shape;
};

[[nodiscard]] Layout choose_layout(const ScanJob& job, unsigned lanes);

// The windows of a job's strands, longest first.
class QuerySegments {
public:
    QuerySegments(std::span<const QueryStrand> strands, Windowing windowing);

    [[nodiscard]] std::span<const Segment> segments() const { return segments_; }

private:
    std::vector<std::vector<ByteRow>> scores_;  // Of the strands that have them by position.
    std::vector<Segment> segments_;
};

// A chunk's segments, longest first, with their letters unpacked and translated.
class ChunkSegments {
public:
    ChunkSegments(const ChunkSource& source, const Chunk& chunk, std::uint32_t warm_up,
                  const GeneticCode* code);

    [[nodiscard]] std::span<const Segment> segments() const { return segments_; }
    // A subject that lies wholly in the chunk, as it is stored.
    [[nodiscard]] Letters stored(Range letters) const {
        return Letters(stored_).subspan(chunk_.place_of(letters.begin), letters.size());
    }

private:
    const Chunk& chunk_;
    std::vector<Letter> stored_, translated_;
    std::vector<Segment> segments_;
};

}  // namespace strandline::cpu
