// What letters and gaps score.
#pragma once
#include <array>
#include <cstdint>
#include <string>

#include "sequence/alphabet.hpp"

namespace strandline {

inline constexpr int kMaxLetterScore = 10'000;  // In magnitude, before scaling.
inline constexpr int kMaxGapCost = 100'000;     // Likewise.

// A gap of k letters costs open + k * extend, with open >= 0 and extend >= 1.
struct GapCosts {
    int open = 0, extend = 1;

    [[nodiscard]] constexpr int first() const { return open + extend; }
    friend constexpr bool operator==(GapCosts, GapCosts) = default;
};

// Gaps that no alignment can afford.
inline constexpr GapCosts kNoGaps{1 << 29, 1 << 28};

using ScoreRow = std::array<std::int32_t, kMaxLetters>;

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

// A query with a score for each of its positions and each subject letter, which its matrix gives.
struct Profile {
    Letters letters;
    const ScoreMatrix* matrix = nullptr;

    [[nodiscard]] std::uint32_t length() const { return letters.size(); }
    [[nodiscard]] const ScoreRow& row(std::size_t position) const { return matrix->rows[letters[position]]; }
};

}  // namespace strandline
