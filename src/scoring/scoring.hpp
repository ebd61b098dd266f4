// What letters and gaps score.
#pragma once
#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "sequence/sequence.hpp"

namespace strandline {

inline constexpr int kMaxLetterScore = 10'000;  // In magnitude, before scaling.
inline constexpr int kMaxGapCost = 100'000;     // Likewise.

// A gap of k letters costs open + k * extend, with open >= 0 and extend >= 1.
struct GapCosts {
    int open = 0, extend = 1;

    [[nodiscard]] constexpr int first() const { return open + extend; }
    [[nodiscard]] constexpr std::int64_t of(std::uint32_t letters) const {
        return open + std::int64_t{letters} * extend;
    }
    friend constexpr bool operator==(GapCosts, GapCosts) = default;
};

// Gaps that no alignment can afford.
inline constexpr GapCosts kNoGaps{1 << 29, 1 << 28};

using ScoreRow = std::array<std::int32_t, kMaxLetters>;

// The least range that holds 0 and some scores.
struct ScoreExtremes {
    int lowest = 0, highest = 0;
};

[[nodiscard]] inline ScoreExtremes extremes_of(std::span<const ScoreRow> rows) {
    int lowest = 0, highest = 0;
    for (const ScoreRow& row : rows)
        for (const int score : row) {
            lowest = std::min(lowest, score);
            highest = std::max(highest, score);
        }
    return {lowest, highest};
}

struct ScoreMatrix {
    Alphabet alphabet = Alphabet::protein;
    std::array<ScoreRow, kMaxLetters> rows{};  // [query letter][subject letter]; 0 beyond the alphabet.
};

struct Scoring {
    ScoreMatrix matrix;
    GapCosts gaps;
    // The matrix, the gap costs and every score inside the engine are `scale` times those that the user
    // sees. It is 2 for megablast's gaps, which cost 2.5 a letter.
    int scale = 1;
    std::string matrix_name = {};  // "BLOSUM62", or a file's path; empty for match and mismatch scores.
    int match = 0, mismatch = 0;   // Unscaled; DNA without a matrix file only.
};

}  // namespace strandline
