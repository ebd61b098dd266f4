// Collects seed hits by their place in the queries, so that their tests read a part that fits the cache.
#pragma once
#include <optional>
#include <utility>
#include <vector>

#include "scan/protein_seeds/cpu/seed_kernels.hpp"
#include "support/large_array.hpp"

namespace strandline::protein_seeds {

class HitBins {
public:
    // A bin takes up to `capacity` hits, of 2^place_bits places.
    HitBins(std::uint32_t text_bytes, int place_bits, std::size_t capacity)
        : place_bits_(place_bits),
          capacity_(capacity),
          sizes_((text_bytes >> place_bits) + 1),
          hits_(make_large_array<SeedHit>(sizes_.size() * capacity + kAhead)) {}

    // None unless the text outgrows the cache, a chunk's hits would read each of its lines several times, and
    // the memory suffices.
    [[nodiscard]] static std::optional<HitBins> where_useful(const SeedRules& rules, std::uint32_t text_bytes,
                                                             std::uint64_t chunk_letters,
                                                             std::uint64_t memory) {
        constexpr int kPlaceBits = 18;
        constexpr std::uint64_t kLineBytes = 64, kFewestReads = 3, kCachedBytes = 1 << 20;
        // It is no power of 2, or the ends of all bins would compete for one set of the cache.
        constexpr std::size_t kCapacity = (1 << 15) + 8;
        if (text_bytes <= kCachedBytes || chunk_letters * kLineBytes >> rules.key_bits < kFewestReads ||
            ((text_bytes >> kPlaceBits) + 1) * kCapacity * sizeof(SeedHit) > memory)
            return std::nullopt;
        return HitBins(text_bytes, kPlaceBits, kCapacity);
    }

    // A bin that fills goes to `take`. False as soon as that returns false.
    template <class Take>
    bool add(std::span<const SeedHit> hits, const Take& take) {
        for (const SeedHit hit : hits) {
            const std::size_t bin = hit.query >> place_bits_;
            SeedHit* const next = &hits_[bin * capacity_ + sizes_[bin]];
            __builtin_prefetch(next + kAhead, 1);
            *next = hit;
            if (++sizes_[bin] == capacity_ && !take(empty(bin))) return false;
        }
        return true;
    }

    template <class Take>
    bool empty_all(const Take& take) {
        for (std::size_t bin = 0; bin < sizes_.size(); ++bin)
            if (!take(empty(bin))) return false;
        return true;
    }

    void clear() { std::ranges::fill(sizes_, 0); }

private:
    static constexpr std::size_t kAhead = 16;

    std::span<SeedHit> empty(std::size_t bin) {
        return {&hits_[bin * capacity_], std::exchange(sizes_[bin], 0)};
    }

    int place_bits_;
    std::size_t capacity_;
    std::vector<std::size_t> sizes_;
    std::unique_ptr<SeedHit[]> hits_;
};

}  // namespace strandline::protein_seeds
