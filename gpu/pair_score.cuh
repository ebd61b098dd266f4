// The exact score of a pair, by a team of lanes. The teams of a warp have a pair each, and keep in step.
#pragma once
#include <cstdint>

#include "scoring/scoring.hpp"

namespace strandline::gpu {

// A code past every alphabet. It scores 0, which changes no maximum, so it stands for all letters outside.
inline constexpr Letter kOutside = kProteinLetters.size();

// What all the lanes of a warp agree on.
struct TeamShape {
    int lanes;                    // A power of two.
    std::uint32_t rows, columns;  // The most that any team has.
};

// Scores for score_in_team that lie row_at(i) + column_at(j) bytes into a table.
template <int kCount, class Score, class RowAt, class ColumnAt>
struct TableScores {
    static constexpr int kColumns = kCount;
    using Row = std::uint32_t;

    __device__ void take_columns(std::uint32_t first) {
#pragma unroll
        for (int j = 0; j < kColumns; ++j) columns[j] = column_at(first + j);
    }
    __device__ Row fetch(std::uint32_t row) const { return row_at(row); }
    __device__ int add(int sum, Row row, int j) const {
        return sum + *reinterpret_cast<const Score*>(reinterpret_cast<const char*>(table) + row + columns[j]);
    }

    const Score* table;
    RowAt row_at;
    ColumnAt column_at;
    std::uint32_t columns[kColumns];
};

template <int kColumns, class Score, class RowAt, class ColumnAt>
__device__ TableScores<kColumns, Score, RowAt, ColumnAt> table_scores(const Score* table, RowAt row_at,
                                                                      ColumnAt column_at) {
    return {table, row_at, column_at};
}

//   E(i,j) = max(E(i-1,j) - extend, H(i-1,j) - first)
//   F(i,j) = max(F(i,j-1) - extend, H(i,j-1) - first)
//   H(i,j) = max(0, H(i-1,j-1) + s, E(i,j), F(i,j))
// `scores` is asked about rows and columns outside too, which must not score above 0.
// A lane holds kColumns columns in registers, and lags one row behind the lane before. If the team's lanes do
// not hold all columns, `border` carries H and F of each row from one pass to the next.
template <class Scores>
__device__ int score_in_team(TeamShape team, Scores scores, GapCosts gaps, uint2* border) {
    constexpr int kColumns = Scores::kColumns;
    const int lane = threadIdx.x & (team.lanes - 1), rows = team.rows;
    const int first = -gaps.first(), extend = -gaps.extend;
    const std::uint32_t width = team.lanes * kColumns;
    int best = 0;
    for (std::uint32_t first_column = 0; first_column < team.columns; first_column += width) {
        const bool reads = lane == 0 && first_column > 0,
                   writes = lane == team.lanes - 1 && first_column + width < team.columns;
        int h[kColumns] = {}, e[kColumns] = {}, corner = 0;
        scores.take_columns(first_column + lane * kColumns);
        const int lanes_used = min(team.lanes, (team.columns - first_column + kColumns - 1) / kColumns);
        uint2 left = reads ? border[0] : uint2{};
        typename Scores::Row next_row = scores.fetch(-lane);
        for (int row = -lane; row < rows + lanes_used - 1 - lane; ++row) {
            const uint2 ahead = reads && row + 1 < rows ? border[row + 1] : uint2{};
            const typename Scores::Row this_row = next_row;
            next_row = scores.fetch(row + 1);
            int diagonal = scores.add(corner, this_row, 0), f = left.y;
            corner = left.x;
#pragma unroll
            for (int j = 0; j < kColumns; ++j) {
                const int cell = __vimax3_s32_relu(diagonal, e[j], f), opened = cell + first;
                if (j + 1 < kColumns) diagonal = scores.add(h[j], this_row, j + 1);
                h[j] = cell;
                if (j % 2 == 1) best = __vimax3_s32(best, cell, h[j - 1]);
                e[j] = __viaddmax_s32(e[j], extend, opened);
                f = __viaddmax_s32(f, extend, opened);
            }
            if (kColumns % 2 == 1) best = max(best, h[kColumns - 1]);
            if (writes && row >= 0) border[row] = make_uint2(h[kColumns - 1], f);
            left = make_uint2(__shfl_up_sync(~0U, h[kColumns - 1], 1), __shfl_up_sync(~0U, f, 1));
            if (lane == 0) left = ahead;
        }
        __syncwarp();
    }
    for (int distance = team.lanes / 2; distance > 0; distance /= 2)
        best = max(best, __shfl_xor_sync(~0U, best, distance));
    return best;
}

}  // namespace strandline::gpu
