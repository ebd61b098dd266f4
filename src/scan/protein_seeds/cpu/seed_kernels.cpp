#include "scan/protein_seeds/cpu/seed_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/protein_seeds/cpu/seed_kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace strandline::protein_seeds::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void groups_of(const SeedRules& rules, std::uint8_t no_group, Letters bytes, std::uint8_t* groups) {
    std::array<std::uint8_t, kMaxLetters> table{};
    for (Letter letter = 0; letter < kMaxLetters; ++letter) table[letter] = rules.group_of(letter, no_group);
    std::size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
    // A shuffle reads a table of 16.
    const hn::ScalableTag<std::uint8_t> lanes;
    const auto low = LoadDup128(lanes, table.data()), high = LoadDup128(lanes, &table[16]);
    const auto group_at = [&](std::size_t place) HWY_ATTR {
        const auto byte = LoadU(lanes, &bytes[place]), index = And(byte, Set(lanes, 15));
        const auto group = IfThenElse(TestBit(byte, Set(lanes, 16)), TableLookupBytes(high, index),
                                      TableLookupBytes(low, index));
        return IfThenElse(TestBit(byte, Set(lanes, kMaskedFlag)), Set(lanes, no_group), group);
    };
    for (; i + kPairedAfter + Lanes(lanes) <= bytes.size(); i += Lanes(lanes))
        StoreU(Or(group_at(i), hn::ShiftLeft<4>(group_at(i + kPairedAfter))), lanes, groups + i);
#endif
    for (; i + kPairedAfter < bytes.size(); ++i)
        groups[i] = rules.group_of(bytes[i], no_group) | rules.group_of(bytes[i + kPairedAfter], no_group)
                                                             << 4;
}

// SeedRules::key, for a vector of seeds at a time.
void keys_of(const SeedRules& rules, int shape, const std::uint8_t* groups, std::uint32_t count, Keys& keys) {
    constexpr std::uint32_t kMostLanes = 16;
    const hn::CappedTag<std::uint32_t, kMostLanes> words;
    const Shape& offsets = rules.shapes[shape];
    const int weight = rules.shape_weight();
    std::uint32_t codes[kKeysAtOnce + kMaxSpan + 2 * kMostLanes];
    const std::size_t needed = count + offsets[weight - 1] + kMostLanes;
    if constexpr (MaxLanes(words) == kMostLanes) {  // One vector holds the table.
        const hn::Rebind<std::uint8_t, decltype(words)> bytes;
        const auto table = LoadU(words, rules.codes.data());
        for (std::size_t i = 0; i < needed; i += kMostLanes) {
            const auto group = And(PromoteTo(words, LoadU(bytes, groups + i)), Set(words, kOwnGroup));
            StoreU(TableLookupLanes(table, IndicesFromVec(words, group)), words, codes + i);
        }
    } else {
#pragma GCC unroll 8
        for (std::size_t i = 0; i < needed; ++i) codes[i] = rules.codes[groups[i] & kOwnGroup];
    }
    for (std::uint32_t i = 0; i < count; i += Lanes(words)) {
        auto bits = Zero(words);
        for (int k = weight - 1; k >= 0; --k) {
            const auto code = LoadU(words, codes + i + offsets[k]);
            bits = Or(Shr(bits, And(code, Set(words, 31))), code);
        }
        StoreU(ShiftRightSame(bits, 32 - rules.key_bits), words, &keys[i]);
    }
}

// It has no vectors, but gains from the shifts that come with their instruction sets.
std::size_t filtered(std::span<const std::uint32_t> keys, const std::uint32_t* filter, int dropped_bits,
                     std::uint32_t* passed) {
    std::size_t count = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const std::uint32_t bit = keys[i] >> dropped_bits;
        passed[count] = i;
        count += filter[bit / 32] >> bit % 32 & 1;
    }
    return count;
}

std::size_t agreeing(const SeedRules& rules, const std::uint8_t* query_groups,
                     const std::uint8_t* subject_groups, std::span<SeedHit> hits) {
    constexpr std::size_t kAhead = 24, kMostLanes = 32;
    const hn::CappedTag<std::uint8_t, kMostLanes> bytes;
    const auto own = Set(bytes, kOwnGroup);
    const std::size_t least = rules.least_agreeing;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < hits.size(); ++i) {
        const std::uint8_t* later =
            query_groups + hits[std::min(i + kAhead, hits.size() - 1)].query - kComparedBefore;
        __builtin_prefetch(later);
        __builtin_prefetch(later + kMostLanes - 1);
        const SeedHit hit = hits[i];
        const std::uint8_t *query = query_groups + hit.query - kComparedBefore,
                           *subject = subject_groups + hit.subject - kComparedBefore;
        std::size_t equal = 0;
        for (std::size_t k = 0; k < kPairedAfter; k += Lanes(bytes)) {
            const auto beyond = VecFromMask(bytes, Not(FirstN(bytes, kPairedAfter - k)));
            const auto differs = Or(Xor(LoadU(bytes, query + k), LoadU(bytes, subject + k)), beyond);
            equal += CountTrue(bytes, Eq(And(own, differs), Zero(bytes))) +
                     CountTrue(bytes, Eq(AndNot(own, differs), Zero(bytes)));
        }
        hits[kept] = hit;
        kept += equal >= least;
    }
    return kept;
}

// Each hit takes a lane. Scores count from the lowest value of a byte, so that saturation keeps them in
// range.
void stretches(const SeedRules& rules, const Letter* query_bytes, const Letter* subject_bytes,
               std::span<const SeedHit> hits, std::uint8_t* scores) {
    constexpr std::size_t kMostLanes = 32, kAhead = 8;
    constexpr std::int8_t kZero = -128;
    const hn::CappedTag<std::int8_t, kMostLanes> lanes;
    const hn::CappedTag<std::uint16_t, kMostLanes> words;
    const hn::Rebind<Letter, decltype(words)> letters;
    const auto* table = reinterpret_cast<const std::int8_t*>(&rules.scores);
    HWY_ALIGN std::int8_t columns[kScored][kMostLanes] = {}, highest[kMostLanes];
    for (std::size_t first = 0; first < hits.size(); first += Lanes(lanes)) {
        const std::size_t count = std::min(Lanes(lanes), hits.size() - first);
        HWY_ALIGN std::uint16_t entries[kMostLanes][kScored];
        for (std::size_t lane = 0; lane < count; ++lane) {
            const Letter* later =
                query_bytes + hits[std::min(first + lane + kAhead, hits.size() - 1)].query - kScoredBefore;
            __builtin_prefetch(later);
            __builtin_prefetch(later + kScored - 1);
            const Letter *query = query_bytes + hits[first + lane].query - kScoredBefore,
                         *subject = subject_bytes + hits[first + lane].subject - kScoredBefore;
            for (std::size_t k = 0; k < kScored; k += Lanes(words)) {
                const auto row = And(PromoteTo(words, LoadU(letters, query + k)), Set(words, kLetterBits));
                Store(Or(hn::ShiftLeft<5>(row), PromoteTo(words, LoadU(letters, subject + k))), words,
                      &entries[lane][k]);
            }
        }
        for (std::size_t lane = 0; lane < count; ++lane) {
#pragma GCC unroll 64
            for (std::size_t k = 0; k < kScored; ++k) columns[k][lane] = table[entries[lane][k]];
        }
        auto score = Set(lanes, kZero), best = score;
        for (const auto& column : columns)
            best = Max(best, score = SaturatedAdd(score, LoadU(lanes, column)));
        StoreU(best, lanes, highest);
        for (std::size_t lane = 0; lane < count; ++lane) scores[first + lane] = highest[lane] - kZero;
    }
}

}  // namespace strandline::protein_seeds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strandline::protein_seeds {

HWY_EXPORT(groups_of);
HWY_EXPORT(keys_of);
HWY_EXPORT(filtered);
HWY_EXPORT(agreeing);
HWY_EXPORT(stretches);

void write_groups(const SeedRules& rules, std::uint8_t no_group, Letters bytes, std::uint8_t* groups) {
    HWY_DYNAMIC_DISPATCH(groups_of)(rules, no_group, bytes, groups);
}

void read_keys(const SeedRules& rules, int shape, const std::uint8_t* groups, std::uint32_t count,
               Keys& keys) {
    HWY_DYNAMIC_DISPATCH(keys_of)(rules, shape, groups, count, keys);
}

std::size_t filter_keys(std::span<const std::uint32_t> keys, const std::uint32_t* filter, int dropped_bits,
                        std::uint32_t* passed) {
    return HWY_DYNAMIC_DISPATCH(filtered)(keys, filter, dropped_bits, passed);
}

std::size_t keep_agreeing(const SeedRules& rules, const std::uint8_t* query_groups,
                          const std::uint8_t* subject_groups, std::span<SeedHit> hits) {
    return HWY_DYNAMIC_DISPATCH(agreeing)(rules, query_groups, subject_groups, hits);
}

void score_stretches(const SeedRules& rules, const Letter* query_bytes, const Letter* subject_bytes,
                     std::span<const SeedHit> hits, std::uint8_t* scores) {
    HWY_DYNAMIC_DISPATCH(stretches)(rules, query_bytes, subject_bytes, hits, scores);
}

}  // namespace strandline::protein_seeds
#endif
