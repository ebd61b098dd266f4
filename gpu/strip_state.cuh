// The recurrence of the bound (docs/bound.md), on a strip of query rows in one lane's registers.
//
// For each block of cells a b / c d, with `first` the cost of a gap's first letter:
//   y = max(0, X left, X above)                   bounds every gap that enters the block
//   a = max(H + s, y);  b, c = H + s;  d = a + s
//   X = max(max(a, b, c, d) - first, y - decay)   bounds every gap opened in it or passing through
//   H of b, c, d = max(itself, X, y)
#pragma once
#include "gpu/layout.hpp"
#include "gpu/packed_scores.cuh"

namespace strandline::gpu {

// The scores of a strip's rows against one subject column.
template <Pairing kPairing, int kRows>
struct ColumnScores {
    static constexpr int kVectors = vectors_per_strip({kPairing, kRows});
    Packed rows[kRows];

    // `pairs` holds the step's two letters, for each segment of the lane. `profile` is the lane's first
    // vector.
    __device__ ColumnScores(const uint4* profile, const std::uint32_t* pairs, int column) {
        const auto vectors_of = [&](std::uint32_t pair) {
            // The dot product picks the column's byte and scales it.
            const std::uint32_t bytes =
                __dp2a_lo(unsigned{kVectors * kLanes * sizeof(uint4)} << 16 * column, pair, 0U);
            return reinterpret_cast<const uint4*>(reinterpret_cast<const char*>(profile) + bytes);
        };
#pragma unroll
        for (int v = 0; v < kVectors; ++v) {
            const uint4 low = vectors_of(pairs[0])[v * kLanes];
            if constexpr (kPairing == Pairing::queries) {
                reinterpret_cast<uint4*>(rows)[v] = low;
            } else {
                const uint4 high = vectors_of(pairs[1])[v * kLanes];
                interleave(8 * v, low.x, high.x);
                interleave(8 * v + 2, low.y, high.y);
                interleave(8 * v + 4, low.z, high.z);
                interleave(8 * v + 6, low.w, high.w);
            }
        }
    }

private:
    __device__ void interleave(int row, std::uint32_t low, std::uint32_t high) {
        rows[row] = __byte_perm(low, high, 0x5410);
        rows[row + 1] = __byte_perm(low, high, 0x7632);
    }
};

// The lowest row of a strip, in the two columns of one step.
struct Edge {
    Packed c, d, x;
};

// X is computed as max(a, b, c, d, y + raise) + lower, with raise = first - decay and lower = -first.
struct GapConstants {
    Packed raise, lower;
};

// Between steps, h and x belong to the last column done.
template <class Math, int kRows>
struct StripState {
    static_assert(kRows % 8 == 0);
    Packed h[kRows], x[kRows / 2], corner;
    Packed best = 0;  // Of every second X: the one above reaches it, less the decay.

    __device__ explicit StripState(Packed start) : corner(start) {
#pragma unroll
        for (int r = 0; r < kRows; ++r) h[r] = x[r / 2] = start;
    }

    // Moves two columns on.
    __device__ Edge step(Edge above, const Packed (&left)[kRows], const Packed (&right)[kRows],
                         GapConstants gaps) {
        Packed c_above = above.c, gap = above.x;
        Packed y = Math::enter_block(x[0], gap), a = Math::add_letter_or(corner, left[0], y);
        corner = above.d;
#pragma unroll
        for (int r = 0; r < kRows; r += 2) {
            const Packed b = Math::add_letter(c_above, right[r]), c = Math::add_letter(h[r], left[r + 1]);
            const Packed d = Math::add_letter(a, right[r + 1]), entered = y;
            const Packed top = Math::max(Math::max(b, c, a), d, Math::add_constant(y, gaps.raise));
            x[r / 2] = gap = Math::leave_block(top, gaps.lower);
            if (r + 2 < kRows) {  // Reading h before it is overwritten saves a register move per row.
                y = Math::enter_block(x[r / 2 + 1], gap);
                a = Math::add_letter_or(h[r + 1], left[r + 2], y);
            }
            c_above = Math::max(c, gap, entered);
            h[r] = Math::max(b, gap, entered);
            h[r + 1] = Math::max(d, gap, entered);
            if (r % 8 == 6) best = Math::max(best, x[r / 2], x[r / 2 - 2]);
        }
        return {c_above, h[kRows - 1], gap};
    }
};

}  // namespace strandline::gpu
