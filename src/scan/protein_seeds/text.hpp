// Segments of queries or of subjects, end to end with spacers between, as the seed finders read them.
#pragma once
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "scan/chunk_planner.hpp"
#include "scan/protein_seeds/rules.hpp"
#include "scan/scanner.hpp"

namespace strandline::protein_seeds {

// A sequence that is too long to be scored whole is cut into these. So is every translated subject, of which
// the short ones fit in one.
inline constexpr Windowing kWindowing{2816, 256};

// The family of every segment of such a sequence.
inline constexpr std::uint32_t kLongSequence = std::numeric_limits<std::uint32_t>::max();

struct TextSegment {
    std::uint32_t begin = 0, length = 0;  // In the text.
    std::uint32_t family = 0;             // The frames of one sequence adjoin, and have the same number here.
    std::uint32_t source = 0;             // The strand of the job, or the segment of the chunk.

    [[nodiscard]] constexpr std::uint32_t end() const { return begin + length; }
    [[nodiscard]] constexpr bool is_whole() const { return family != kLongSequence; }
};

// The segments that have the family of a whole one, itself among them.
[[nodiscard]] constexpr Interval family_of(std::span<const TextSegment> segments, std::uint32_t index) {
    Interval found{index, index + 1};
    while (found.begin > 0 && segments[found.begin - 1].family == segments[index].family) --found.begin;
    while (found.end < segments.size() && segments[found.end].family == segments[index].family) ++found.end;
    return found;
}

// So many bytes of a text hold letters of one segment at most.
inline constexpr std::uint32_t kTextBlock = 32;
static_assert(kTextBlock <= kSpacing);

// The size of a text whose last segment ends here. Loops may read somewhat past the last spacer that counts.
[[nodiscard]] constexpr std::uint64_t text_size(std::uint64_t end) {
    return (end + kSpacing) / kTextBlock * kTextBlock + 4 * kTextBlock;
}

struct QueryText {
    [[nodiscard]] std::uint32_t size() const { return text_size(segments.back().end()); }

    // Appends a segment. `fill` then writes the bytes and thresholds of all.
    void add(std::uint32_t strand, Interval window, std::uint32_t family);
    void fill(const ScanJob& job, const SeedRules& rules, ThreadPool& pool);

    std::vector<TextSegment> segments;
    std::vector<std::uint32_t> window_starts;  // Of each segment, in its strand.
    std::vector<int> thresholds;               // Of each segment, against subjects of any length.
    std::unique_ptr<Letter[]> bytes;
    std::uint64_t letters = 0;  // Of all segments, less their overlaps.
};

// The order and the places of a chunk's segments in a text.
struct SubjectLayout {
    struct Origin {
        std::uint64_t subject;
        int frame;
    };

    SubjectLayout(const Chunk& chunk, std::uint32_t whole_pair_limit);

    std::vector<TextSegment> segments;
    std::vector<Origin> origins;  // By the segment's source.
};

// Chunks of about so many letters and segments, whose windows are the same on every device.
[[nodiscard]] ChunkShape seeded_chunk_shape(const ScanJob& job, std::uint64_t letters,
                                            std::uint64_t segments);

// Places in a QueryText and a SubjectLayout, and the exact score of those two segments once it is known.
struct SegmentPair {
    std::uint32_t query, subject;
    int score;
};

// Unless both sequences are whole, its score is kUnknownScore.
[[nodiscard]] Candidate candidate_of(SegmentPair pair, const QueryText& queries,
                                     const SubjectLayout& subjects);

}  // namespace strandline::protein_seeds
