#include "align/band_kernel.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <optional>

#include "support/sized_vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "align/band_kernel.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "align/lane_shifts.hpp"

HWY_BEFORE_NAMESPACE();
namespace strandline::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Shuffles work within blocks of 16 bytes, and a vector has at most two.
constexpr std::size_t kBlockBytes = 16, kMostBytes = 2 * kBlockBytes;
constexpr std::size_t kMostLanes = kMostBytes / sizeof(std::int16_t);

// No cell lies so far above the best of the earlier rows, on any scale of scores.
constexpr int kMoreThanAPair = 64 * kMaxLetterScore;
// These bound a part's scores and the memory of its trace.
constexpr std::uint32_t kMostRows = 1 << 14;
constexpr std::uint64_t kMostCells = 1 << 25;
// A run of matches is worth skipping from this length.
constexpr std::size_t kLongRun = 16;
constexpr std::size_t kColumnsAhead = 32;
// The band is narrowed, and a reason to end the part is sought, once in so many rows.
constexpr std::uint32_t kRowsPerCheck = 4;

template <class Tag, class V>
HWY_INLINE V last_lane(Tag tag, V v) {
    constexpr std::size_t kLastOfBlock = std::min(sizeof(V), kBlockBytes) / sizeof(hn::TFromD<Tag>) - 1;
    if constexpr (sizeof(V) > kBlockBytes) v = ConcatUpperUpper(tag, v, v);
    return hn::Broadcast<kLastOfBlock>(v);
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
template <class Score, bool kTraced>
class BandKernel {
    using Tag = hn::CappedTag<Score, kMostBytes / sizeof(Score)>;
    using Scores = hn::Vec<Tag>;
    static constexpr Tag kTag{};
    static constexpr std::size_t kLanes = hn::MaxLanes(kTag);
    // Two of these can be added, and a gap charged, without overflow.
    static constexpr Score kDead = std::numeric_limits<Score>::min() / 4;
    static constexpr Score kTop = std::numeric_limits<Score>::max();

public:
    BandKernel(Band& band, const ExtensionPart& part)
        : band_(band),
          row_(std::get<BandRow<Score>>(band.rows)),
          part_(part),
          open_(std::min(band.gaps.open, band.drop + kMoreThanAPair)),
          extend_(std::min(band.gaps.extend, band.drop + kMoreThanAPair)),
          last_column_(std::min(band.subject.length() - part.subject_start, part.most_columns)),
          ramp_(Mul(Iota(kTag, 0), all(extend_))) {}

    // Gives up if a score or a column's number outgrows 16 bits.
    std::optional<ExtensionPart> run() {
        start();
        const std::uint32_t rows = std::min(band_.query.length() - part_.query_start, part_.most_rows);
        const int least_gain = band_.takes_ties ? 0 : 1;
        for (std::uint32_t row = 1; row <= rows && part_.score < band_.enough; ++row) {
            const std::size_t at = std::size_t{part_.query_start} + row;
            const auto [score, column] = advance(band_.query.reach(at)[at - 1]);
            if (sizeof(Score) == 2 && (score > kTop + kDead || end_ > kTop)) return std::nullopt;
            // No branch: whether a row improves on the last is as random as the letters.
            const std::uint32_t improves = 0U - (score - part_.score >= least_gain);
            part_.score = std::max(part_.score, score);
            part_.rows ^= (part_.rows ^ row) & improves;
            part_.columns ^= (part_.columns ^ column) & improves;
            if (row % kRowsPerCheck == 0 && ends_after(row)) break;
        }
        note_leap();
        return part_;
    }

private:
    struct RowBest {
        int score;
        std::uint32_t column;  // The first that has it.
    };

    // What a row hands on from one vector to the next.
    struct RowState {
        Scores corner, carried;    // In every lane: the last H above, and the best start of a gap.
        Scores best, best_vector;  // For each lane.
    };

    static HWY_INLINE Scores all(std::int64_t value) { return hn::Set(kTag, static_cast<Score>(value)); }

    void start() {
        const std::size_t alive =
            std::min<std::size_t>(last_column_, std::max(band_.drop - open_, 0) / extend_);
        end_ = (alive / kLanes + 1) * kLanes;
        prepare(end_);
        row_.h[0] = 0;
        for (std::size_t j = 1; j <= alive; ++j) row_.h[j] = -open_ - static_cast<int>(j) * extend_;
        band_.trace_rows.clear();
    }

    // Makes the columns before `end` exist.
    void prepare(std::size_t end) {
        end += kColumnsAhead;
        grow(row_.h, end);
        grow(row_.f, end);
        std::fill(row_.h.data() + prepared_, row_.h.data() + end, kDead);
        std::fill(row_.f.data() + prepared_, row_.f.data() + end, kDead);
        prepared_ = end;
    }

    // Looks up a query letter's scores from begin_ to the last prepared column.
    void score_columns(Letter letter) {
        std::vector<Score>& scores = row_.scores[letter];
        grow(scores, prepared_);
        const ScoreRow& row = band_.matrix->rows[letter];
        const Letter* subject =
            band_.subject.reach(part_.subject_start + prepared_).data() + part_.subject_start;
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
        RowState state{all(kDead), all(kDead), all(kDead), all(0)};
        compute(letter, begin_, state);
        if (HWY_UNLIKELY(spills_over(state))) state = widen(letter, state);
        const Scores top = MaxOfLanes(kTag, state.best);
        const Scores columns =
            IfThenElse(Eq(state.best, top), Add(state.best_vector, Iota(kTag, 0)), all(kTop));
        return {GetLane(top), static_cast<std::uint32_t>(GetLane(MinOfLanes(kTag, columns)))};
    }

    [[nodiscard]] HWY_INLINE bool spills_over(const RowState& state) const {
        return end_ <= last_column_ && (GetLane(state.corner) != kDead || row_.h[end_ - 1] != kDead);
    }

    // Apart from advance, whose vectors a call would drive out of the registers.
    HWY_NOINLINE RowState widen(Letter letter, RowState state) {
        do {
            end_ += kLanes;
            make_ready(letter);
            if constexpr (kTraced) grow(band_.trace, traced_ + kLanes);
            compute(letter, end_ - kLanes, state);
        } while (spills_over(state));
        return state;
    }

    // The row's columns from `begin` to end_.
    HWY_INLINE void compute(Letter letter, std::size_t begin, RowState& state) {
        const Scores open = all(open_), extend = all(extend_), dead = all(kDead);
        const Scores floor = all(part_.score - band_.drop), vector_cost = all(kLanes * extend_);
        Score *const hs = row_.h.data(), *const fs = row_.f.data();
        const Score* const scores = row_.scores[letter].data();
        // Copies, since a store to the trace could alias any member.
        const Scores ramp = ramp_;
        std::uint8_t* trace = kTraced ? band_.trace.data() + traced_ : nullptr;
        if constexpr (kTraced) traced_ += end_ - begin;
        for (std::size_t j = begin, end = end_; j < end; j += kLanes) {
            const Scores above = LoadU(kTag, hs + j), f_above = LoadU(kTag, fs + j);
            const Scores diagonal = shift_up<1>(kTag, above, state.corner);
            const Scores pair = Add(diagonal, LoadU(kTag, scores + j));
            const Scores f_start = Max(f_above, Sub(above, open)), f = Sub(f_start, extend);
            // With the ramp added, the best gap from the left starts at a running maximum.
            const Scores g = Max(pair, f), within = spread_maximum(kTag, Add(g, ramp));
            const Scores e_start = Max(within, state.carried);
            const Scores h = Max(g, Sub(e_start, Add(ramp, open)));
            const auto dies = Lt(h, floor);
            StoreU(IfThenElse(dies, dead, h), kTag, hs + j);
            StoreU(IfThenElse(dies, dead, f), kTag, fs + j);
            if constexpr (kTraced) {
                const Scores e_before = shift_up<1>(kTag, e_start, state.carried);
                const Scores bits =
                    Or(Or(bit_if(h, pair, kFromPair), bit_if(h, f, kFromAbove)),
                       Or(bit_if(f_start, f_above, kAboveExtends), bit_if(e_start, e_before, kLeftExtends)));
                const hn::Rebind<std::uint8_t, Tag> bytes;
                StoreU(DemoteTo(bytes, bits), bytes, trace);
                trace += kLanes;
            }
            state.corner = last_lane(kTag, above);
            state.carried = Sub(Max(last_lane(kTag, within), state.carried), vector_cost);
            // A gap never leads to the best cell of an extension, so G will do, which is known sooner.
            state.best_vector = IfThenElse(Gt(g, state.best), all(j), state.best_vector);
            state.best = Max(state.best, g);
        }
    }

    static HWY_INLINE Scores bit_if(Scores a, Scores b, TraceBit bit) {
        return IfThenElseZero(Eq(a, b), all(bit));
    }

    [[nodiscard]] HWY_INLINE Scores h_at(std::size_t j) const { return LoadU(kTag, row_.h.data() + j); }

    HWY_INLINE void note_leap() {
        const std::int64_t diagonal = std::int64_t{part_.columns} - part_.rows;
        part_.leap = std::max<std::uint32_t>(part_.leap, std::abs(diagonal - best_diagonal_));
        best_diagonal_ = diagonal;
    }

    HWY_INLINE bool ends_after(std::uint32_t row) {
        note_leap();
        // Gaps run on past the subject's end, as far as the last vector does.
        for (std::size_t j = last_column_ + 1; j < end_; ++j) row_.h[j] = row_.f[j] = kDead;
        while (begin_ < end_ && AllTrue(kTag, Eq(h_at(begin_), all(kDead)))) begin_ += kLanes;
        while (begin_ < end_ && AllTrue(kTag, Eq(h_at(end_ - kLanes), all(kDead)))) end_ -= kLanes;
        if (begin_ == end_) return true;
        part_.cells += ((end_ - 1) / kMostLanes - begin_ / kMostLanes + 1) * kMostLanes * kRowsPerCheck;
        if (row >= kMostRows || part_.cells > kMostCells) {
            part_.goes_on = part_.rows > row / 2;
            return true;
        }
        part_.goes_on = band_.match != 0 && long_run_follows() && part_.rows == row && best_dominates();
        return part_.goes_on;
    }

    [[nodiscard]] bool long_run_follows() {
        const std::size_t q = part_.query_start + part_.rows, s = part_.subject_start + part_.columns;
        const Letters query = band_.query.reach(q + kLongRun), subject = band_.subject.reach(s + kLongRun);
        return q + kLongRun <= query.size() && s + kLongRun <= subject.size() &&
               std::memcmp(&query[q], &subject[s], kLongRun) == 0 && query[q] < kPlainBases;
    }

    // Whether a gap from the best cell reaches the path of every other cell at no loss. If so, the
    // extension can start afresh from it.
    [[nodiscard]] bool best_dominates() const {
        const std::int64_t best = part_.columns;
        const auto end = static_cast<std::int64_t>(end_);
        for (auto j = static_cast<std::int64_t>(begin_); j < end; ++j) {
            const std::int64_t lag = j < best ? (best - j) * (extend_ + band_.match) : (j - best) * extend_;
            if (j != best && row_.h[j] != kDead && row_.h[j] > part_.score - open_ - lag) return false;
        }
        return true;
    }

    Band& band_;
    BandRow<Score>& row_;
    ExtensionPart part_;
    const int open_, extend_;  // Cut to what no living cell can pay.
    const std::size_t last_column_;
    const Scores ramp_;
    std::size_t begin_ = 0, end_ = 0, prepared_ = 0, traced_ = 0;
    std::int64_t best_diagonal_ = 0;  // At the last check.
    std::array<std::size_t, kMaxLetters> scored_{};
};

template <class Score>
std::optional<ExtensionPart> run_in(Band& band, const ExtensionPart& part) {
    return band.traced ? BandKernel<Score, true>(band, part).run()
                       : BandKernel<Score, false>(band, part).run();
}

// Whether no step within a row can bridge the distance between a living cell and a dead one, in 16 bits.
bool suits_16_bits(const Band& band) {
    constexpr std::int64_t kLongestStep = 1 << 12;
    return std::int64_t{band.drop} + band.widest_score + band.gaps.open +
               std::int64_t{kMostLanes} * band.gaps.extend <=
           kLongestStep;
}

}  // namespace

void run(Band& band, ExtensionPart& part) {
    std::optional<ExtensionPart> result =
        suits_16_bits(band) ? run_in<std::int16_t>(band, part) : std::nullopt;
    if (!result) result = run_in<std::int32_t>(band, part);
    part = result.value();
}

}  // namespace strandline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strandline {

HWY_EXPORT(run);

void compute_part(Band& band, ExtensionPart& part) { HWY_DYNAMIC_DISPATCH(run)(band, part); }

void OutwardReader::aim(const LetterSource& source, std::uint32_t origin, bool backward) {
    source_ = &source;
    origin_ = origin;
    backward_ = backward;
    length_ = backward ? origin : source.length() - origin;
    letters_.clear();
}

void OutwardReader::read_more(std::size_t count) {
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
