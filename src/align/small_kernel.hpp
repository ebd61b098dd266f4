// The whole matrix of a small pair, computed row by row with vectors along the subject. A query as short as a
// read would fill too few of the tile kernel's.
#pragma once
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "align/tile.hpp"

namespace strandline {

inline constexpr int kSmallScoreBias = 128;       // Letter scores and gap costs must be less, in magnitude.
inline constexpr int kHighestSmallScore = 65534;  // Of an alignment.

// Of score + kSmallScoreBias: [query letter][subject letter]. It is 0 for kPadding.
using BiasedScores = TileScoring::Plane;

struct SmallMatrix {
    Letters query;    // Masked letters carry kMaskedBit.
    Letters subject;  // At most 2^16 letters.
    const BiasedScores& scores;
    const ScoreRow& highest;  // For each query letter, and at least 0.
    GapCosts gaps;
    std::span<const Claim> claims;  // By their first rows.
    int min_score;                  // A lower best score is not wanted, and may come out lower still.
    int expected_score;             // Saves a try with lanes that are too narrow.
};

struct BestCell {
    int score = 0;
    Anchor place = {};     // The first in the subject, then in the query.
    bool is_tied = false;  // Another cell has the score too.
};

// Memory that one matrix leaves to the next.
struct SmallBuffers {
    TileCells cells;  // The result. Its rows are the subject's letters, and its columns the query's.
    LaneBuffer work;
    // Of the subject's profile in `work`. Must be set to 0 when a sequence or the scores change.
    std::size_t profile_lane_bytes = 0;
    std::vector<std::uint32_t> claim_counts;                     // For each column of the present row.
    std::vector<std::pair<const Claim*, Interval>> open_claims;  // With their columns in that row.
};

[[nodiscard]] BestCell compute_small_matrix(const SmallMatrix& matrix, SmallBuffers& buffers);

}  // namespace strandline
