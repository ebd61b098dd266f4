// The two arithmetics of the scan. Each holds two scores in a register, one in each 16-bit half.
//
// Both are exact up to kMaxThreshold, and a score that passes it stays above it. Of scores that are not
// negative, the bit patterns compare as the scores do.
#pragma once
#include <cuda_fp16.h>

#include <cstdint>

namespace strandline::gpu {

using Packed = std::uint32_t;

__host__ __device__ constexpr Packed half_mask(int half) { return 0xffffU << 16 * half; }
__host__ __device__ constexpr Packed in_both(std::uint16_t bits) { return bits * 0x10001U; }

// Integers, with the three-way instructions of Hopper and later. A sum that overflows turns negative, and
// the recurrence replaces it by a gap state from a neighbour, which is nearly as high.
struct DpxArithmetic {
    static constexpr int kMaxThreshold = 16'384;
    // Scores are offset, so that adding a constant to the whole register never borrows from the high half.
    // That addition takes its constant from a uniform register, and register reads are what limits the scan.
    static constexpr Packed kZero = in_both(0x400);

    static __device__ Packed score(int points) { return kZero + in_both(points); }
    static __device__ std::uint16_t letter_score(int points) { return points; }
    static Packed constant(int points) { return points * 0x10001; }

    static __device__ Packed add_letter(Packed sum, Packed letter) { return __vadd2(sum, letter); }
    static __device__ Packed add_letter_or(Packed sum, Packed letter, Packed floor) {
        return __viaddmax_s16x2(sum, letter, floor);
    }
    static __device__ Packed add_constant(Packed sum, Packed constant) { return sum + constant; }

    // A gap state is kept from going negative by one of these two.
    static __device__ Packed leave_block(Packed top, Packed constant) { return top + constant; }
    static __device__ Packed enter_block(Packed left, Packed above) { return max(left, above, kZero); }

    static __device__ Packed max(Packed a, Packed b, Packed c) { return __vimax3_s16x2(a, b, c); }
    static __device__ Packed min(Packed a, Packed b) { return __vmins2(a, b); }
};

// Half floats, for older cards.
struct HalfArithmetic {
    static constexpr int kMaxThreshold = 1024;  // With the start of a warm-up, still at most 2,048.
    static constexpr Packed kZero = 0;

    static __host__ __device__ std::uint16_t letter_score(int points) {
        return __half_raw(__float2half(static_cast<float>(points))).x;
    }
    static __device__ Packed score(int points) { return in_both(letter_score(points)); }
    static Packed constant(int points) { return in_both(letter_score(points)); }

    static __device__ Packed add_letter(Packed sum, Packed letter) {
        return bits(__hadd2(halves(sum), halves(letter)));
    }
    static __device__ Packed add_letter_or(Packed sum, Packed letter, Packed floor) {
        return max(add_letter(sum, letter), floor);
    }
    static __device__ Packed add_constant(Packed sum, Packed constant) { return add_letter(sum, constant); }

    static __device__ Packed enter_block(Packed left, Packed above) { return max(left, above); }
    static __device__ Packed max(Packed a, Packed b, Packed c) { return max(a, max(b, c)); }
    static __device__ Packed min(Packed a, Packed b) {
        return either(a, b, __hlt2_mask(halves(a), halves(b)));
    }

#if __CUDA_ARCH__ >= 800
    static __device__ Packed leave_block(Packed top, Packed constant) {
        return bits(__hfma2_relu(halves(top), __float2half2_rn(1), halves(constant)));
    }
    static __device__ Packed max(Packed a, Packed b) { return bits(__hmax2(halves(a), halves(b))); }
#else  // Turing has neither instruction.
    static __device__ Packed leave_block(Packed top, Packed constant) {
        return add_letter_or(top, constant, kZero);
    }
    static __device__ Packed max(Packed a, Packed b) {
        return either(a, b, __hgt2_mask(halves(a), halves(b)));
    }
#endif

private:
    static __device__ __half2 halves(Packed a) { return *reinterpret_cast<__half2*>(&a); }
    static __device__ Packed bits(__half2 a) { return *reinterpret_cast<Packed*>(&a); }
    static __device__ Packed either(Packed a, Packed b, Packed take_a) {
        return (a & take_a) | (b & ~take_a);
    }
};

}  // namespace strandline::gpu
