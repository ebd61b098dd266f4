// The SIMD kernels of the CPU scan: one tape of rows against as many sequences as a vector has bytes.
#pragma once
#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "scoring/scoring.hpp"

namespace strandline::cpu {

inline constexpr unsigned kMaxLanes = 64;
// The score of a mark that may stand for any higher one.
inline constexpr int kByteCeiling = 255;
// The bound keeps this much of a byte below 0, and takes no more away in one step.
inline constexpr int kBoundMargin = 16;
// The kernels report on tiles of at most this many rows and columns. Warm-ups are multiples of it.
inline constexpr std::uint32_t kTileSide = 256;

// Waiting lanes begin at multiples of so many columns.
inline constexpr std::uint32_t kRefillColumns = 32;

enum class Recurrence { bound, exact };

// The scores of one letter or position against every letter.
using ByteRow = std::array<std::int8_t, kMaxLetters>;

// What lies past the end of a sequence with scores by position.
inline constexpr ByteRow kPaddingRow = [] {
    ByteRow row{};
    row.fill(-kBoundMargin);
    return row;
}();

[[nodiscard]] ByteRow in_bytes(const ScoreRow& of_position);

// Scores and costs that a signed byte can add. No alignment scores less than its true score over `divisor`.
struct ByteScoring {
    // With `transposed`, subjects are the rows and queries the lanes.
    ByteScoring(const Scoring& scoring, bool transposed);

    // Whether the exact terms are the scheme's own.
    [[nodiscard]] bool is_true() const { return exact_below == kByteCeiling; }

    struct Terms {
        std::array<ByteRow, kMaxLetters> scores{};  // [row letter][lane letter]
        int first = 0;
        int further = 0;  // What a gap then costs: for each letter or, in the bound, for each block.
    };
    Terms exact, bound;
    Letter padding;  // A code beyond the alphabet, with the lowest score.
    int divisor;
    int exact_below;        // Lower results of the exact recurrence are true scores.
    int highest_threshold;  // After the division. A score that passes it stays above it.
};

// Where scores start from and what they must pass to be reported.
struct Level {
    std::uint8_t below_threshold = 0;  // Of a cell's row and its lane, the higher one counts.
    bool warms_up = false;             // The border before the first letter holds that score, not 0.
};

// The rows of one tile.
struct Strip {
    std::uint32_t rows = 0;       // Even.
    std::uint32_t first_row = 0;  // In its segment. Unless it is 0, the strip continues the one before.
    std::uint32_t segment = 0;
    Level level;
};

// Segments laid end to end, so that one look-up of a column's scores serves them all.
struct Tape {
    void append(Letters segment_letters, Level level, Letter padding, const ByteRow* by_position = nullptr);

    std::vector<Letter> letters;
    std::vector<ByteRow> scores;  // One for each letter if the rows have scores by position, or else none.
    std::vector<Strip> strips;
    std::uint32_t segments = 0;
    std::uint32_t letter_set = 0;  // One bit for each code among the letters.
};

struct Lane {
    Letters letters;
    Level level;
    const ByteRow* scores = nullptr;  // One for each letter, if all the lanes have scores by position.
};

// A tile in which a lane reached its threshold.
struct Mark {
    std::uint32_t strip, first_column;
    std::uint32_t lane;  // Among those given.
    std::uint8_t score;
};

// The lanes and the name of the instruction set that scan_lanes uses.
[[nodiscard]] unsigned lane_count();
[[nodiscard]] std::string instruction_set();

// Beyond lane_count(), each lane waits for an earlier one to end, so the longest should come first. Marks may
// lie in a warm-up or past the end of a lane, and a tile may have several.
[[nodiscard]] std::vector<Mark> scan_lanes(const Tape& tape, std::span<const Lane> lanes,
                                           const ByteScoring& scoring, Recurrence recurrence);

// The next two score any number of whole sequences with a tape of one. The lanes fill best if the longest
// come first. Each gives a number for each sequence, which is kBeyondLanes if it could not tell.
inline constexpr int kBeyondLanes = std::numeric_limits<int>::max();

// Upper bounds, of any size.
[[nodiscard]] std::vector<int> bound_lanes(const Tape& tape, std::span<const Letters> sequences,
                                           const ByteScoring& scoring);
// Exact scores, if scoring.is_true(). It has word_lane_count() lanes.
[[nodiscard]] std::vector<int> score_lanes(const Tape& tape, std::span<const Letters> sequences,
                                           const ByteScoring& scoring);
[[nodiscard]] inline unsigned word_lane_count() { return (lane_count() + 1) / 2; }

}  // namespace strandline::cpu
