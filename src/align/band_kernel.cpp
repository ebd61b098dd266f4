#include "align/band_kernel.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

// Vectors without a size cannot be members or form arrays.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "align/band_kernel.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace strandline::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kWidestVector = 16;
using Tag = hn::CappedTag<std::int32_t, kWidestVector>;
using Scores = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr std::size_t kLanes = hn::MaxLanes(kTag);

constexpr std::int32_t kDead = -(1 << 29);
// No cell lies so far above the best of the earlier rows, on any scale of scores.
constexpr int kMoreThanAPair = 64 * kMaxLetterScore;
// These bound a leg's scores and the memory of its trace.
constexpr std::uint32_t kMostRows = 1 << 14;
constexpr std::uint64_t kMostCells = 1 << 25;
// A run of matches is worth skipping from this length.
constexpr std::size_t kLongRun = 16;
constexpr std::size_t kColumnsAhead = 32;
// The band is narrowed, and a reason to end the leg is sought, once in so many rows.
constexpr std::uint32_t kRowsPerCheck = 4;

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
    LegRunner(Band& band, const Leg& leg)
        : band_(band),
          leg_(leg),
          open_(std::min(band.gaps.open, band.drop + kMoreThanAPair)),
          extend_(std::min(band.gaps.extend, band.drop + kMoreThanAPair)),
          last_column_(band.subject.length() - leg.subject_start),
          ramp_(Mul(Iota(kTag, 0), all(extend_))) {}

    Leg run() {
        start();
        const std::uint32_t rows = band_.query.length() - leg_.query_start;
        const int least_gain = band_.takes_ties ? 0 : 1;
        for (std::uint32_t row = 1; row <= rows && leg_.score < band_.enough; ++row) {
            const std::size_t at = std::size_t{leg_.query_start} + row;
            const auto [score, column] = advance(band_.query.reach(at)[at - 1]);
            // No branch: whether a row improves on the last is as random as the letters.
            const std::uint32_t improves = 0U - (score - leg_.score >= least_gain);
            leg_.score = std::max(leg_.score, score);
            leg_.rows ^= (leg_.rows ^ row) & improves;
            leg_.columns ^= (leg_.columns ^ column) & improves;
            if (row % kRowsPerCheck == 0 && ends_after(row)) break;
        }
        return leg_;
    }

private:
    struct RowBest {
        int score;
        std::uint32_t column;  // The first that has it.
    };

    // What a row hands on from one vector to the next.
    struct Sweep {
        Scores corner, carried;    // In every lane: the last H above, and the best start of a gap.
        Scores best, best_vector;  // For each lane.
    };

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

    // Makes the columns before end_ ready for a row.
    HWY_NOINLINE void make_ready(Letter letter) {
        if (end_ > prepared_) prepare(end_);
        if (end_ > scored_[letter]) score_columns(letter);
    }

    // Computes the next row.
    HWY_INLINE RowBest advance(Letter letter) {
        if constexpr (kTraced) band_.trace_rows.push_back(static_cast<std::int64_t>(traced_ - begin_));
        if (end_ > scored_[letter]) make_ready(letter);
        if constexpr (kTraced) grow(band_.trace, traced_ + end_ - begin_);
        Sweep sweep{all(kDead), all(kDead), all(kDead), all(0)};
        compute(letter, begin_, sweep);
        if (HWY_UNLIKELY(spills_over(sweep))) sweep = widen(letter, sweep);
        const Scores top = MaxOfLanes(kTag, sweep.best);
        const Scores columns =
            IfThenElse(Eq(sweep.best, top), Add(sweep.best_vector, Iota(kTag, 0)), all(-kDead));
        return {GetLane(top), static_cast<std::uint32_t>(GetLane(MinOfLanes(kTag, columns)))};
    }

    [[nodiscard]] HWY_INLINE bool spills_over(const Sweep& sweep) const {
        return end_ <= last_column_ && (GetLane(sweep.corner) != kDead || band_.h[end_ - 1] != kDead);
    }

    // Apart from advance, whose vectors a call would drive out of the registers.
    HWY_NOINLINE Sweep widen(Letter letter, Sweep sweep) {
        do {
            end_ += kLanes;
            make_ready(letter);
            if constexpr (kTraced) grow(band_.trace, traced_ + kLanes);
            compute(letter, end_ - kLanes, sweep);
        } while (spills_over(sweep));
        return sweep;
    }

    // The row's columns from `begin` to end_.
    HWY_INLINE void compute(Letter letter, std::size_t begin, Sweep& sweep) {
        const Scores open = all(open_), extend = all(extend_), dead = all(kDead);
        const Scores floor = all(leg_.score - band_.drop), vector_cost = all(kLanes * extend_);
        std::int32_t *const hs = band_.h.data(), *const fs = band_.f.data();
        const std::int32_t* const scores = band_.scores[letter].data();
        for (std::size_t j = begin, end = end_; j < end; j += kLanes) {
            const Scores above = LoadU(kTag, hs + j), f_above = LoadU(kTag, fs + j);
            const Scores diagonal = IfThenElse(FirstN(kTag, 1), sweep.corner, shifted_up(above, 1));
            const Scores pair = Add(diagonal, LoadU(kTag, scores + j));
            const Scores f_start = Max(f_above, Sub(above, open)), f = Sub(f_start, extend);
            // With the ramp added, the best gap from the left starts at a running maximum.
            const Scores g = Max(pair, f), within = running_max(Add(g, ramp_));
            const Scores e_start = Max(within, sweep.carried);
            const Scores h = Max(g, Sub(e_start, Add(ramp_, open)));
            const auto dies = Lt(h, floor);
            StoreU(IfThenElse(dies, dead, h), kTag, hs + j);
            StoreU(IfThenElse(dies, dead, f), kTag, fs + j);
            if constexpr (kTraced) {
                const Scores e_before = IfThenElse(FirstN(kTag, 1), sweep.carried, shifted_up(e_start, 1));
                trace(
                    Or(Or(bit_if(h, pair, kFromPair), bit_if(h, f, kFromAbove)),
                       Or(bit_if(f_start, f_above, kAboveExtends), bit_if(e_start, e_before, kLeftExtends))));
            }
            sweep.corner = last_lane(above);
            sweep.carried = Sub(Max(last_lane(within), sweep.carried), vector_cost);
            // A gap never leads to the best cell of an extension, so G will do, which is known sooner.
            sweep.best_vector = IfThenElse(Gt(g, sweep.best), all(j), sweep.best_vector);
            sweep.best = Max(sweep.best, g);
        }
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

    HWY_INLINE bool ends_after(std::uint32_t row) {
        // Gaps run on past the subject's end, as far as the last vector does.
        for (std::size_t j = last_column_ + 1; j < end_; ++j) band_.h[j] = band_.f[j] = kDead;
        while (begin_ < end_ && AllTrue(kTag, Eq(h_at(begin_), all(kDead)))) begin_ += kLanes;
        while (begin_ < end_ && AllTrue(kTag, Eq(h_at(end_ - kLanes), all(kDead)))) end_ -= kLanes;
        if (begin_ == end_) return true;
        leg_.cells +=
            ((end_ - 1) / kWidestVector - begin_ / kWidestVector + 1) * kWidestVector * kRowsPerCheck;
        if (row >= kMostRows || leg_.cells > kMostCells) {
            leg_.goes_on = leg_.rows > row / 2;
            return true;
        }
        leg_.goes_on = band_.match != 0 && long_run_follows() && leg_.rows == row && best_dominates();
        return leg_.goes_on;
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
    Leg leg_;
    const int open_, extend_;  // Cut to what no living cell can pay.
    const std::size_t last_column_;
    const Scores ramp_;
    std::size_t begin_ = 0, end_ = 0, prepared_ = 0, traced_ = 0;
    std::array<std::size_t, kMaxLetters> scored_{};
};

}  // namespace

void run(Band& band, Leg& leg) {
    leg = band.traced ? LegRunner<true>(band, leg).run() : LegRunner<false>(band, leg).run();
}

}  // namespace strandline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strandline {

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

}  // namespace strandline
#endif
