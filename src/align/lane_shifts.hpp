// Moves values up the lanes of a vector. A kernel includes this after hwy/foreach_target.h, so the guard lets
// it in once for each instruction set.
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

#else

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

}  // namespace strandline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
