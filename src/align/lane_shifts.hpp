// Moves values between the lanes of a vector. A kernel includes this after hwy/foreach_target.h, so the guard
// lets it in once for each instruction set.
#if defined(STRANDLINE_LANE_SHIFTS) == defined(HWY_TARGET_TOGGLE)
#ifdef STRANDLINE_LANE_SHIFTS
#undef STRANDLINE_LANE_SHIFTS
#else
#define STRANDLINE_LANE_SHIFTS
#endif

#include <hwy/highway.h>

#include <cstdint>
#include <limits>

HWY_BEFORE_NAMESPACE();
namespace strandline::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET == HWY_SCALAR

template <std::size_t kLanes, class D>
hn::Vec<D> shift_up(D /*d*/, hn::Vec<D> /*v*/, hn::Vec<D> fill) {
    return fill;
}

template <class D>
hn::Vec<D> look_up(D d, const std::uint8_t* table, hn::Vec<D> letters) {
    return hn::Set(d, static_cast<hn::TFromD<D>>(table[hn::GetLane(letters)]));
}

template <class D>
void transpose_blocks(D /*d*/, hn::Vec<D>* /*vectors*/) {}

#else

// Transposes each square that the same block of 16 bytes in 16 vectors forms, by four perfect shuffles.
template <class D>
HWY_INLINE void transpose_blocks(D d, hn::Vec<D>* vectors) {
    constexpr std::size_t kSide = 16;
#pragma GCC unroll 4
    for (int round = 0; round < 4; ++round) {
        hn::Vec<D> mixed[kSide];
        for (std::size_t i = 0; i < kSide / 2; ++i) {
            mixed[2 * i] = hn::InterleaveLower(d, vectors[i], vectors[i + kSide / 2]);
            mixed[2 * i + 1] = hn::InterleaveUpper(d, vectors[i], vectors[i + kSide / 2]);
        }
        for (std::size_t i = 0; i < kSide; ++i) vectors[i] = mixed[i];
    }
}

// The byte of a table of 32 for the letter in each lane.
template <class D>
HWY_INLINE hn::Vec<D> look_up(D d, const std::uint8_t* table, hn::Vec<D> letters) {
    using Lane = hn::TFromD<D>;
    const hn::Repartition<std::uint8_t, D> bytes;
    const auto index = hn::And(letters, hn::Set(d, 15));
    const auto low = hn::TableLookupBytes(hn::BitCast(d, hn::LoadDup128(bytes, table)), index);
    const auto high = hn::TableLookupBytes(hn::BitCast(d, hn::LoadDup128(bytes, table + 16)), index);
    return hn::And(hn::IfThenElse(hn::Eq(index, letters), low, high), hn::Set(d, static_cast<Lane>(0xff)));
}

// Moves each lane up by kLanes. All lanes of `fill` are equal, and it takes the lowest.
template <std::size_t kLanes, class D>
HWY_INLINE hn::Vec<D> shift_up(D d, hn::Vec<D> v, hn::Vec<D> fill) {
    constexpr std::size_t kLaneBytes = sizeof(hn::TFromD<D>);
    constexpr std::size_t kBytes = kLanes * kLaneBytes, kAllBytes = hn::MaxLanes(D{}) * kLaneBytes;
    if constexpr (kBytes >= kAllBytes) {
        return fill;
    } else if constexpr (kBytes < 16) {
        return hn::CombineShiftRightBytes<16 - kBytes>(d, v, shift_up<16 / kLaneBytes>(d, v, fill));
    } else if constexpr (2 * kBytes == kAllBytes && !HWY_HAVE_SCALABLE) {
        return hn::ConcatLowerLower(d, v, fill);
    } else {
        const hn::Repartition<std::int32_t, D> words;
        const auto from =
            hn::IndicesFromVec(words, hn::Max(hn::Iota(words, -int{kBytes / 4}), hn::Zero(words)));
        return hn::BitCast(d, hn::IfThenElse(hn::FirstN(words, kBytes / 4), hn::BitCast(words, fill),
                                             hn::TableLookupLanes(hn::BitCast(words, v), from)));
    }
}

#endif

// Lane i takes the maximum of lanes 0 to i.
template <std::size_t kDistance = 1, class D>
HWY_INLINE hn::Vec<D> spread_maximum(D d, hn::Vec<D> v) {
    if constexpr (kDistance >= hn::MaxLanes(D{})) {
        return v;
    } else {
        const hn::Vec<D> lowest = hn::Set(d, std::numeric_limits<hn::TFromD<D>>::min());
        return spread_maximum<2 * kDistance>(d, hn::Max(v, shift_up<kDistance>(d, v, lowest)));
    }
}

template <class D>
HWY_INLINE hn::TFromD<D> last_value(D d, hn::Vec<D> v) {
    HWY_ALIGN hn::TFromD<D> values[hn::MaxLanes(D{})];
    hn::Store(v, d, values);
    return values[hn::Lanes(d) - 1];
}

template <class D>
HWY_INLINE hn::TFromD<D> highest_lane(D d, hn::Vec<D> v) {
    return last_value(d, spread_maximum(d, v));
}

}  // namespace strandline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
