#include "search/seeds/band_kernel.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

// Vectors without a size cannot be members or form arrays.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/seeds/band_kernel.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace strandline::seeds::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kWidestVector = 16;
using Tag = hn::CappedTag<std::int32_t, kWidestVector>;
using Scores = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr std::size_t kLanes = hn::MaxLanes(kTag);

constexpr std::int32_t kDead = -(1 << 29);
// These bound a leg's scores and the memory of its trace.
constexpr std::uint32_t kMostRows = 1 << 14;
constexpr std::uint64_t kMostCells = 1 << 25;
// A run of matches is worth skipping from this length.
constexpr std::size_t kLongRun = 16;
constexpr std::size_t kColumnsAhead = 32;

HWY_INLINE Scores all(std::int32_t value) { return hn::Set(kTag, value); }

// Lane i takes lane i - count, or lane 0.
HWY_INLINE Scores shifted_up(Scores v, int count) {
    return TableLookupLanes(v, IndicesFromVec(kTag, Max(Iota(kTag, -count), Zero(kTag))));
}

HWY_INLINE Scores last_lane(Scores v) { return TableLookupLanes(v, IndicesFromVec(kTag, all(kLanes - 1))); }

HWY_INLINE Scores running_max(Scores v) {
#pragma GCC unroll 4
    for (std::size_t count = 1; count < kLanes; count *= 2) v = Max(v, shifted_up(v, count));
    return v;
}

template <class T>
HWY_INLINE void grow(std::vector<T>& values, std::size_t size) {
    if (values.size() < size) values.resize(2 * size);
}

// Row i, column j stand after i letters of the query and j of the subject:
//   F(i,j) = max(F(i-1,j), H(i-1,j) - open) - extend
//   G(i,j) = max(H(i-1,j-1) + s, F(i,j))
//   H(i,j) = max(G(i,j), G(i,k) - open - (j - k) * extend for k < j)
// Invariant: outside the vectors from begin_ to end_, the last row is dead.
template <bool kTraced>
class LegRunner {
public:
    LegRunner(Band& band, Leg& leg)
        : band_(band),
          leg_(leg),
          open_(std::min(band.gaps.open, band.drop + 1)),
          extend_(std::min(band.gaps.extend, band.drop + 1)),
          last_column_(band.subject.length() - leg.subject_start) {}

    void run() {
        start();
        const std::uint32_t rows = band_.query.length() - leg_.query_start;
        for (std::uint32_t row = 1; row <= rows && begin_ < end_; ++row) {
            const std::size_t at = std::size_t{leg_.query_start} + row;
            const int best = advance(band_.query.reach(at)[at - 1]);
            if (best > leg_.score || (band_.takes_ties && best == leg_.score)) {
                leg_.score = best;
                leg_.rows = row;
                leg_.columns = first_column_of(best);
                if (best >= band_.enough) return;
                leg_.goes_on = band_.match != 0 && long_run_follows() && best_dominates();
                if (leg_.goes_on) return;
            }
            if (row == kMostRows || leg_.cells > kMostCells) {
                leg_.goes_on = leg_.rows > row / 2;
                return;
            }
        }
    }

private:
    void start() {
        const std::size_t alive =
            std::min<std::size_t>(last_column_, std::max(band_.drop - open_, 0) / extend_);
        end_ = (alive / kLanes + 1) * kLanes;
        prepare(end_);
        band_.h[0] = 0;
        for (std::size_t j = 1; j <= alive; ++j) band_.h[j] = -open_ - static_cast<int>(j) * extend_;
        band_.trace_rows.clear();
    }

    // Makes the columns before `end` exist.
    void prepare(std::size_t end) {
        end += kColumnsAhead;
        grow(band_.h, end);
        grow(band_.f, end);
        std::fill(band_.h.data() + prepared_, band_.h.data() + end, kDead);
        std::fill(band_.f.data() + prepared_, band_.f.data() + end, kDead);
        prepared_ = end;
    }

    // Looks up a query letter's scores from begin_ to the last prepared column.
    void score_columns(Letter letter) {
        std::vector<std::int32_t>& scores = band_.scores[letter];
        grow(scores, prepared_);
        const ScoreRow& row = band_.matrix->rows[letter];
        const Letter* subject =
            band_.subject.reach(leg_.subject_start + prepared_).data() + leg_.subject_start;
        std::size_t j = std::max({scored_[letter], begin_, std::size_t{1}});
        for (const std::size_t end = std::min(prepared_, last_column_ + 1); j < end; ++j)
            scores[j] = row[subject[j - 1]];
        for (; j < prepared_; ++j) scores[j] = kDead;
        scores[0] = kDead;
        scored_[letter] = prepared_;
    }

    // Computes the next row and returns its best score.
    HWY_INLINE int advance(Letter letter) {
        const Scores open = all(open_), extend = all(extend_), dead = all(kDead);
        const Scores ramp = Mul(Iota(kTag, 0), extend), floor = all(leg_.score - band_.drop);
        Scores corner = dead, carried = dead, best = dead;
        std::size_t j = begin_, end = end_;
        if constexpr (kTraced) band_.trace_rows.push_back(static_cast<std::int64_t>(traced_ - begin_));
        while (j < end) {
            if (end > prepared_) prepare(end);
            if (end > scored_[letter]) score_columns(letter);
            if constexpr (kTraced) grow(band_.trace, traced_ + end - j);
            std::int32_t *const hs = band_.h.data(), *const fs = band_.f.data();
            const std::int32_t* const scores = band_.scores[letter].data();
            for (; j < end; j += kLanes) {
                const Scores above = LoadU(kTag, hs + j), f_above = LoadU(kTag, fs + j);
                const Scores diagonal = IfThenElse(FirstN(kTag, 1), corner, shifted_up(above, 1));
                const Scores pair = Add(diagonal, LoadU(kTag, scores + j));
                const Scores f_start = Max(f_above, Sub(above, open)), f = Sub(f_start, extend);
                const Scores g = Max(pair, f), raised = Add(g, ramp), within = running_max(raised);
                const Scores e_start = Max(within, carried);
                const Scores h = Max(g, Sub(e_start, Add(ramp, open)));
                const auto dies = Lt(h, floor);
                StoreU(IfThenElse(dies, dead, h), kTag, hs + j);
                StoreU(IfThenElse(dies, dead, f), kTag, fs + j);
                if constexpr (kTraced) {
                    const Scores e_before = IfThenElse(FirstN(kTag, 1), carried, shifted_up(e_start, 1));
                    const Scores source = Or(bit_if(h, pair, kFromPair), bit_if(h, f, kFromAbove));
                    trace(Or(source, Or(bit_if(f_start, f_above, kAboveExtends),
                                        bit_if(e_start, e_before, kLeftExtends))));
                }
                corner = last_lane(above);
                carried = Sub(Max(last_lane(within), carried), all(kLanes * extend_));
                best = Max(best, h);
            }
            if (end <= last_column_ && (GetLane(corner) != kDead || hs[end - 1] != kDead)) end += kLanes;
        }
        end_ = end;
        trim();
        return GetLane(MaxOfLanes(kTag, best));
    }

    static HWY_INLINE Scores bit_if(Scores a, Scores b, TraceBit bit) {
        return IfThenElseZero(Eq(a, b), all(bit));
    }

    HWY_INLINE void trace(Scores bits) {
        const hn::Rebind<std::uint8_t, Tag> bytes;
        StoreU(DemoteTo(bytes, bits), bytes, band_.trace.data() + traced_);
        traced_ += kLanes;
    }

    [[nodiscard]] HWY_INLINE Scores h_at(std::size_t j) const { return LoadU(kTag, band_.h.data() + j); }

    HWY_INLINE void trim() {
        for (std::size_t j = last_column_ + 1; j < end_; ++j) band_.h[j] = band_.f[j] = kDead;
        while (begin_ < end_ && AllTrue(kTag, Eq(h_at(begin_), all(kDead)))) begin_ += kLanes;
        while (begin_ < end_ && AllTrue(kTag, Eq(h_at(end_ - kLanes), all(kDead)))) end_ -= kLanes;
        if (begin_ < end_)
            leg_.cells += ((end_ - 1) / kWidestVector - begin_ / kWidestVector + 1) * kWidestVector;
    }

    [[nodiscard]] std::uint32_t first_column_of(int score) const {
        for (std::size_t j = begin_;; j += kLanes)
            if (const auto lane = FindFirstTrue(kTag, Eq(h_at(j), all(score))); lane >= 0) return j + lane;
    }

    [[nodiscard]] bool long_run_follows() {
        const std::size_t q = leg_.query_start + leg_.rows, s = leg_.subject_start + leg_.columns;
        const Letters query = band_.query.reach(q + kLongRun), subject = band_.subject.reach(s + kLongRun);
        return q + kLongRun <= query.size() && s + kLongRun <= subject.size() &&
               std::memcmp(&query[q], &subject[s], kLongRun) == 0 && query[q] < kPlainBases;
    }

    // Whether a gap from the best cell reaches the path of every other cell at no loss. If so, the
    // extension can start afresh from it.
    [[nodiscard]] bool best_dominates() const {
        const std::int64_t best = leg_.columns;
        const auto end = static_cast<std::int64_t>(end_);
        for (auto j = static_cast<std::int64_t>(begin_); j < end; ++j) {
            const std::int64_t lag = j < best ? (best - j) * (extend_ + band_.match) : (j - best) * extend_;
            if (j != best && band_.h[j] != kDead && band_.h[j] > leg_.score - open_ - lag) return false;
        }
        return true;
    }

    Band& band_;
    Leg& leg_;
    const int open_, extend_;  // Cut to what no living cell can pay.
    const std::size_t last_column_;
    std::size_t begin_ = 0, end_ = 0, prepared_ = 0, traced_ = 0;
    std::array<std::size_t, kDnaLetters.size()> scored_{};
};

}  // namespace

void run(Band& band, Leg& leg) {
    if (band.traced)
        LegRunner<true>(band, leg).run();
    else
        LegRunner<false>(band, leg).run();
}

}  // namespace strandline::seeds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strandline::seeds {

HWY_EXPORT(run);

void run_leg(Band& band, Leg& leg) { HWY_DYNAMIC_DISPATCH(run)(band, leg); }

void Ray::aim(const LetterSource& source, std::uint32_t origin, bool backward) {
    source_ = &source;
    origin_ = origin;
    backward_ = backward;
    length_ = backward ? origin : source.length() - origin;
    letters_.clear();
}

void Ray::read_more(std::size_t count) {
    constexpr std::size_t kFewest = 128, kMost = 1 << 16;
    const std::uint32_t begin = letters_.size();
    const std::uint32_t end = std::min<std::size_t>(
        length_, std::max(count, begin + std::clamp<std::size_t>(begin, kFewest, kMost)));
    letters_.resize(end);
    source_->read(
        backward_ ? Interval{origin_ - end, origin_ - begin} : Interval{origin_ + begin, origin_ + end},
        &letters_[begin]);
    if (backward_) std::reverse(letters_.begin() + begin, letters_.end());
}

}  // namespace strandline::seeds
#endif
