// Reads the groups of a text, and the keys of its seeds.
#pragma once
#include "gpu/seeds/kernels.hpp"

namespace strandline::gpu {

inline constexpr int kSeedThreads = 256;

// Consecutive words of groups, as if the text began at a given place.
template <int kWords>
struct GroupWords {
    __device__ GroupWords(const TextView& text, std::uint32_t place) {
        const unsigned long long* from = text.groups.data() + place / kGroupsPerWord;
        const int shift = place % kGroupsPerWord * 4;
        unsigned long long low = from[0];
#pragma unroll
        for (int i = 0; i < kWords; ++i) {
            const unsigned long long high = from[i + 1];
            words[i] = low >> shift | high << 1 << (63 - shift);
            low = high;
        }
    }

    unsigned long long words[kWords];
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
        const GroupWords<2> groups(text, place);
        return rules.key(shape, [&](std::uint32_t offset) {
            const unsigned long long word = offset < kGroupsPerWord ? groups.words[0] : groups.words[1];
            return codes[word >> offset % kGroupsPerWord * 4 & 15];
        });
    }

    std::uint32_t codes[16];
};

__device__ inline std::size_t bucket_of(std::uint32_t key, int shape, const SeedRules& rules,
                                        const IndexView& index) {
    return (std::size_t{1} << index.bucket_bits) * shape + (key >> (rules.key_bits - index.bucket_bits));
}

}  // namespace strandline::gpu
