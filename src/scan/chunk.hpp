// What a scan takes of a database at a time: some letters, and the segments that lie in them.
#pragma once
#include <cstdint>
#include <vector>

#include "scan/chunk_source.hpp"
#include "sequence/translation.hpp"

namespace strandline {

// Letters of the database that a chunk holds. Both beginnings are multiples of kPackingUnit, so packed
// letters are gathered without shifting bits.
struct ChunkPart {
    Range letters;
    std::uint64_t place = 0;  // Of the first, among the chunk's letters.
};

// Of a subject in this frame, which is 0 unless it is translated.
[[nodiscard]] constexpr std::uint32_t length_in(int frame, std::uint32_t stored) {
    return frame != 0 ? frame_length(stored, frame) : stored;
}

// Segments of one length: the same window of the same frame of consecutive subjects.
struct SegmentRun {
    std::uint64_t first_subject = 0;
    std::int64_t first_letter = 0;  // Of that subject, in the chunk; negative if an earlier chunk has it.
    std::uint32_t count = 0;
    std::uint32_t subject_length = 0;  // In stored letters.
    Interval window;                   // In letters of the frame. It warms up unless it begins at 0.
    int frame = 0;                     // 0 unless translated.
};

struct Chunk {
    std::vector<ChunkPart> parts;  // All that the segments read, ascending.
    Range subjects;                // The members of the set among these have their last segments here.
    std::vector<SegmentRun> runs;  // Longest windows first.
    std::uint32_t shortest_subject = 0, longest_subject = 0;
    std::uint64_t segments = 0;
    std::uint64_t residues = 0;  // Letters of all segments, without their warm-ups.

    [[nodiscard]] std::uint64_t letter_count() const {
        return parts.empty() ? 0 : parts.back().place + parts.back().letters.size();
    }
    // Where the chunk has this letter of the database.
    [[nodiscard]] std::uint64_t place_of(std::uint64_t letter) const;
};

// As ChunkSource's read, ambiguities and prefetch, with letters counted in the chunk.
[[nodiscard]] std::vector<Letter> read_chunk(const ChunkSource& source, const Chunk& chunk);
[[nodiscard]] std::vector<AmbiguityRun> chunk_ambiguities(const ChunkSource& source, const Chunk& chunk);
void prefetch_chunk(const ChunkSource& source, const Chunk& chunk);

}  // namespace strandline
