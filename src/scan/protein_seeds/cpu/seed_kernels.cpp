#include "scan/protein_seeds/cpu/seed_kernels.hpp"

#include <cstring>

#include "support/sized_vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/protein_seeds/cpu/seed_kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "align/lane_shifts.hpp"

HWY_BEFORE_NAMESPACE();
namespace strandline::protein_seeds::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using strandline::HWY_NAMESPACE::look_up, strandline::HWY_NAMESPACE::transpose_blocks;

void groups_of(const SeedRules& rules, std::uint8_t no_group, Letters bytes, std::uint8_t* groups) {
    alignas(16) std::array<std::uint8_t, kMaxLetters> table{};
    for (Letter letter = 0; letter < kMaxLetters; ++letter) table[letter] = rules.group_of(letter, no_group);
    const hn::ScalableTag<std::uint8_t> lanes;
    const auto group_at = [&](std::size_t place) HWY_ATTR {
        const auto byte = LoadU(lanes, &bytes[place]);
        return IfThenElse(TestBit(byte, Set(lanes, kMaskedFlag)), Set(lanes, no_group),
                          look_up(lanes, table.data(), And(byte, Set(lanes, kLetterBits))));
    };
    std::size_t i = 0;
    for (; i + kPairedAfter + Lanes(lanes) <= bytes.size(); i += Lanes(lanes))
        StoreU(Or(group_at(i), hn::ShiftLeft<4>(group_at(i + kPairedAfter))), lanes, groups + i);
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
    constexpr std::size_t kLanes = MaxLanes(bytes), kLast = (kPairedAfter - 1) / kLanes * kLanes;
    const auto own = Set(bytes, kOwnGroup),
               beyond = VecFromMask(bytes, Not(FirstN(bytes, kPairedAfter - kLast)));
    const std::size_t least = rules.least_agreeing;
    SeedHit* kept = hits.data();
    const auto test = [&](SeedHit hit) HWY_ATTR {
        const std::uint8_t *query = query_groups + hit.query - kComparedBefore,
                           *subject = subject_groups + hit.subject - kComparedBefore;
        std::size_t equal = 0;
        for (std::size_t k = 0; k <= kLast; k += kLanes) {
            auto differs = Xor(LoadU(bytes, query + k), LoadU(bytes, subject + k));
            if (k == kLast) differs = Or(differs, beyond);
            equal += CountTrue(bytes, Eq(And(own, differs), Zero(bytes))) +
                     CountTrue(bytes, Eq(AndNot(own, differs), Zero(bytes)));
        }
        *kept = hit;
        kept += equal >= least;
    };
    std::size_t i = 0;
    for (; i + kAhead < hits.size(); ++i) {
        const std::uint8_t* later = query_groups + hits[i + kAhead].query - kComparedBefore;
        __builtin_prefetch(later);
        __builtin_prefetch(later + kMostLanes - 1);
        test(hits[i]);
    }
    for (; i < hits.size(); ++i) test(hits[i]);
    return kept - hits.data();
}

using Tag = hn::CappedTag<std::uint8_t, kScored>;
using Bytes = hn::Vec<Tag>;
constexpr Tag kTag;

// The scores of two vectors of letters, less PackedScores::kLowest.
HWY_INLINE Bytes scores_of(const PackedScores& table, Bytes query, Bytes subject) {
    const Bytes last = Set(kTag, PackedScores::kLast), half = Set(kTag, 15);
    const Bytes a = Min(Max(query, subject), last), b = Min(Min(query, subject), last);
    const Bytes index = Add(look_up(kTag, table.row_starts.data(), a), hn::ShiftRight<1>(b));
#if HWY_TARGET == HWY_SCALAR
    const Bytes both = Set(kTag, table.bytes[GetLane(index)]);
#else
    const Bytes within = And(index, half), block = AndNot(half, index);
    Bytes both = Zero(kTag);
#pragma GCC unroll 16
    for (std::size_t first = 0; first < table.bytes.size(); first += 16)
        both = IfThenElse(Eq(block, Set(kTag, first)),
                          TableLookupBytes(LoadDup128(kTag, &table.bytes[first]), within), both);
#endif
    return IfThenElse(TestBit(b, Set(kTag, 1)), hn::ShiftRight<4>(both), And(both, half));
}

// A hit's scores are looked up side by side, and then transposed so that each hit has a lane. Sums count from
// the lowest value of a byte, so that saturation keeps them in range.
void stretches(const PackedScores& table, const Letter* query_bytes, const Letter* subject_bytes,
               std::span<const SeedHit> hits, std::uint8_t* scores) {
    constexpr std::size_t kLanes = MaxLanes(kTag), kSide = std::min<std::size_t>(kLanes, 16), kAhead = 8;
    constexpr std::int8_t kZero = -128;
    const hn::RebindToSigned<Tag> sums;
    Bytes columns[kScored];
    for (Bytes& column : columns) column = Zero(kTag);
    for (std::size_t first = 0; first < hits.size(); first += kLanes) {
        const std::size_t count = std::min(kLanes, hits.size() - first);
        for (std::size_t lane = 0; lane < count; ++lane) {
            const Letter* later =
                query_bytes + hits[std::min(first + lane + kAhead, hits.size() - 1)].query - kScoredBefore;
            __builtin_prefetch(later);
            __builtin_prefetch(later + kScored - 1);
            const Letter *query = query_bytes + hits[first + lane].query - kScoredBefore,
                         *subject = subject_bytes + hits[first + lane].subject - kScoredBefore;
            HWY_ALIGN std::uint8_t row[kScored];
            for (std::size_t k = 0; k < kScored; k += kLanes)
                Store(scores_of(table, And(LoadU(kTag, query + k), Set(kTag, kLetterBits)),
                                LoadU(kTag, subject + k)),
                      kTag, row + k);
            for (std::size_t k = 0; k < kScored; k += kSide)
                std::memcpy(
                    reinterpret_cast<std::uint8_t*>(&columns[k + lane % kSide]) + lane / kSide * kSide,
                    row + k, kSide);
        }
        for (std::size_t k = 0; k < kScored; k += kSide) transpose_blocks(kTag, columns + k);
        auto score = Set(sums, kZero), best = score;
        for (const Bytes& column : columns) {
            score = SaturatedAdd(score, Add(BitCast(sums, column), Set(sums, PackedScores::kLowest)));
            best = Max(best, score);
        }
        HWY_ALIGN std::uint8_t highest[kLanes];
        Store(BitCast(kTag, Xor(best, Set(sums, kZero))), kTag, highest);
        std::copy_n(highest, count, scores + first);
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

PackedScores::PackedScores(const SeedRules& rules) {
    const auto letter = [](int number) { return number < kLast ? number : kSpacer; };
    for (int a = 0, start = 0; a <= kLast; start += a++ / 2 + 1) {
        row_starts[a] = start;
        for (int b = 0; b <= a; ++b)
            bytes.at(start + b / 2) |= (rules.scores[letter(a)][letter(b)] - kLowest) << b % 2 * 4;
    }
}

void score_stretches(const PackedScores& table, const Letter* query_bytes, const Letter* subject_bytes,
                     std::span<const SeedHit> hits, std::uint8_t* scores) {
    HWY_DYNAMIC_DISPATCH(stretches)(table, query_bytes, subject_bytes, hits, scores);
}

}  // namespace strandline::protein_seeds
#endif
