#include "scan/protein_seeds/cpu/seed_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/protein_seeds/cpu/seed_kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace strandline::protein_seeds::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// SeedRules::key, for a vector of seeds at a time.
void keys_of(const SeedRules& rules, int shape, const std::uint8_t* groups, std::uint32_t count, Keys& keys) {
    constexpr std::uint32_t kMostLanes = 16;
    const hn::CappedTag<std::uint32_t, kMostLanes> words;
    const Shape& offsets = rules.shapes[shape];
    const int weight = rules.shape_weight();
    std::uint32_t codes[kKeysAtOnce + kSpacing + kMostLanes];
    for (std::uint32_t i = 0; i < count + offsets[weight - 1] + kMostLanes; ++i) codes[i] = rules.codes[groups[i]];
    for (std::uint32_t i = 0; i < count; i += Lanes(words)) {
        auto bits = Zero(words);
        for (int k = weight - 1; k >= 0; --k) {
            const auto code = LoadU(words, codes + i + offsets[k]);
            bits = Or(Shr(bits, And(code, Set(words, 31))), code);
        }
        StoreU(ShiftRightSame(bits, 32 - rules.key_bits), words, &keys[i]);
    }
}

std::size_t agreeing(const SeedRules& rules, const std::uint8_t* query_groups,
                     const std::uint8_t* subject_groups, std::span<SeedHit> hits) {
    constexpr std::size_t kAhead = 24;
    const hn::CappedTag<std::uint8_t, 16> bytes;
    const std::size_t least = rules.least_agreeing;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < hits.size(); ++i) {
        const std::uint8_t* later = query_groups + hits[std::min(i + kAhead, hits.size() - 1)].query - kComparedBefore;
        __builtin_prefetch(later);
        __builtin_prefetch(later + kCompared - 1);
        const SeedHit hit = hits[i];
        const std::uint8_t *query = query_groups + hit.query - kComparedBefore,
                           *subject = subject_groups + hit.subject - kComparedBefore;
        std::size_t equal = 0;
        for (std::size_t k = 0; k < kCompared; k += Lanes(bytes))
            equal += CountTrue(bytes, Eq(LoadU(bytes, query + k), LoadU(bytes, subject + k)));
        hits[kept] = hit;
        kept += equal >= least;
    }
    return kept;
}

}  // namespace strandline::protein_seeds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strandline::protein_seeds {

HWY_EXPORT(keys_of);
HWY_EXPORT(agreeing);

void read_keys(const SeedRules& rules, int shape, const std::uint8_t* groups, std::uint32_t count, Keys& keys) {
    HWY_DYNAMIC_DISPATCH(keys_of)(rules, shape, groups, count, keys);
}

std::size_t keep_agreeing(const SeedRules& rules, const std::uint8_t* query_groups,
                          const std::uint8_t* subject_groups, std::span<SeedHit> hits) {
    return HWY_DYNAMIC_DISPATCH(agreeing)(rules, query_groups, subject_groups, hits);
}

}  // namespace strandline::protein_seeds
#endif
