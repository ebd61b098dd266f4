// Reads the groups of a text, and the keys of its seeds.
#pragma once
#include "gpu/seeds/kernels.hpp"

namespace strandline::gpu {

inline constexpr int kSeedThreads = 256;

// Consecutive words of an array, from any half byte on. Lanes read at random, which costs as much for 16
// bytes as for one.
template <int kWords>
struct Window {
    __device__ Window(const void* array, std::uint32_t first_half_byte) {
        constexpr int kVectors = (kWords + 3) / 4 + 1;
        const uint4* vectors = static_cast<const uint4*>(array) + first_half_byte / 32;
        const std::uint32_t bit = first_half_byte % 32 * 4;
        std::uint32_t read[4 * kVectors];
#pragma unroll
        for (int i = 0; i < kVectors; ++i) {
            const uint4 vector = 128 * i < bit + 32 * kWords ? __ldg(vectors + i) : uint4{};
            read[4 * i] = vector.x, read[4 * i + 1] = vector.y, read[4 * i + 2] = vector.z,
                     read[4 * i + 3] = vector.w;
        }
#pragma unroll
        for (int i = 0; i < kWords + 2; ++i) read[i] = bit & 64 ? read[i + 2] : read[i];
#pragma unroll
        for (int i = 0; i < kWords + 1; ++i) read[i] = bit & 32 ? read[i + 1] : read[i];
#pragma unroll
        for (int i = 0; i < kWords; ++i) words[i] = __funnelshift_r(read[i], read[i + 1], bit);
    }

    std::uint32_t words[kWords];
};

// SeedRules::codes, where each lane can read another at no cost.
struct SharedCodes {
    // For all threads of a block.
    __device__ void load(const SeedRules& rules) {
        if (threadIdx.x < rules.codes.size()) codes[threadIdx.x] = rules.codes[threadIdx.x];
        __syncthreads();
    }

    __device__ std::uint32_t key_at(const SeedRules& rules, int shape, const TextView& text,
                                    std::uint32_t place) const {
        static_assert(protein_seeds::kMaxSpan <= 2 * kGroupsPerWord);
        const Window<4> groups(text.groups.data(), place);
        const unsigned long long low = 1ULL * groups.words[1] << 32 | groups.words[0],
                                 high = 1ULL * groups.words[3] << 32 | groups.words[2];
        return rules.key(shape, [&](std::uint32_t offset) {
            return codes[(offset < kGroupsPerWord ? low : high) >> offset % kGroupsPerWord * 4 & 15];
        });
    }

    std::uint32_t codes[16];
};

__device__ inline std::size_t bucket_of(std::uint32_t key, int shape, const SeedRules& rules,
                                        const IndexView& index) {
    return (std::size_t{1} << index.bucket_bits) * shape + (key >> (rules.key_bits - index.bucket_bits));
}

}  // namespace strandline::gpu
