#include "align/small_kernel.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <optional>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "align/small_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "align/lane_shifts.hpp"

HWY_BEFORE_NAMESPACE();
namespace strandline::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Column j lies in lane j / segments of vector j % segments. A lane's least value stands for a score of 0, so
// that saturation does the work of max(0, ...).
//   H(i,j) = max(H(i-1,j-1) + score(i,j), E(i,j), F(i,j))
//   E(i+1,j) = max(E(i,j) - extend, H(i,j) - first)
//   F(i,j+1) = max(F(i,j) - extend, H(i,j) - first)
// As in the tile kernel, the F that crosses into a lane (the carry) is applied when H is read, and E does not
// see F.
template <class Lane>
class RowSweep {
    using D = hn::CappedTag<Lane, kVectorBytes / sizeof(Lane)>;
    using V = hn::Vec<D>;
    using Unsigned = hn::Vec<hn::RebindToUnsigned<D>>;
    static constexpr D d{};
    static constexpr hn::RebindToUnsigned<D> du{};
    static constexpr Lane kZero = std::numeric_limits<Lane>::min(), kTop = std::numeric_limits<Lane>::max();
    static constexpr std::size_t kMaxLanes = hn::MaxLanes(d), kRounds = std::bit_width(kMaxLanes - 1);

public:
    static constexpr int kHighest = kTop - kZero - 1;

    RowSweep(const SmallMatrix& matrix, SmallBuffers& buffers)
        : matrix_(matrix),
          buffers_(buffers),
          segments_((matrix.subject.size() + lanes() - 1) / lanes()),
          size_(segments_ * lanes()),
          e_(buffers.work.reserve<Lane>((2 + 2 * kMaxLetters) * size_ +
                                        (kRounds + matrix.query.size()) * lanes())),
          limits_(e_ + size_),
          profile_(limits_ + size_),
          lane_costs_(profile_ + 2 * kMaxLetters * size_),
          row_bests_(lane_costs_ + kRounds * lanes()),
          h_(buffers.cells.columns.reserve<Lane>((size_ + lanes()) * (matrix.query.size() + 1))) {
        TileCells& cells = buffers.cells;
        cells.lane_bytes = sizeof(Lane);
        cells.lanes = lanes();
        cells.segments = segments_;
        cells.origin = -kZero;
        cells.extend = matrix.gaps.extend;
    }

    // Nothing if a score passes kHighest.
    std::optional<BestCell> compute() {
        if (std::exchange(buffers_.profile_lane_bytes, sizeof(Lane)) != sizeof(Lane)) load_profile();
        for (std::size_t round = 0; round < kRounds; ++round)
            hn::Store(hn::BitCast(d, cost_of(segments_ << round)), d, lane_costs_ + round * lanes());
        std::fill_n(h_, size_ + lanes(), kZero);
        std::fill_n(e_, size_, kZero);
        if (!matrix_.claims.empty()) {
            std::fill_n(limits_, size_, kTop);
            buffers_.claim_counts.assign(matrix_.subject.size(), 0);
            buffers_.open_claims.clear();
        }
        if (!(matrix_.claims.empty() ? run_rows<false>() : run_rows<true>())) return std::nullopt;
        return best_cell();
    }

private:
    static std::uint32_t lanes() { return hn::Lanes(d); }
    static HWY_INLINE V splat(int value) { return hn::Set(d, static_cast<Lane>(value)); }
    static HWY_INLINE Unsigned to_score(V v) { return hn::BitCast(du, hn::Xor(v, splat(kZero))); }
    static HWY_INLINE V to_lane(Unsigned v) { return hn::Xor(hn::BitCast(d, v), splat(kZero)); }

    // What a gap loses over so many columns.
    [[nodiscard]] HWY_INLINE Unsigned cost_of(std::uint64_t columns) const {
        return hn::Set(du, std::min<std::uint64_t>(columns * matrix_.gaps.extend, kHighest + 1));
    }

    void load_profile() {
        Lane* const letters = e_;
        const std::size_t size = size_, segments = segments_;
        std::fill_n(letters, size, kPadding);
        Letters subject = matrix_.subject;
        for (std::size_t lane = 0; !subject.empty(); ++lane) {
            const std::size_t count = std::min(segments, subject.size());
            for (std::size_t i = 0; i < count; ++i)
                letters[i * lanes() + lane] = static_cast<Lane>(subject[i]);
            subject = subject.subspan(count);
        }
        std::uint64_t wanted = 0;
        for (const Letter letter : matrix_.query) wanted |= std::uint64_t{1} << letter;
        for (; wanted != 0; wanted &= wanted - 1) {
            const Letter letter = std::countr_zero(wanted);
            const std::uint8_t* const table = matrix_.scores[unmasked(letter)].data();
            const V most = splat(letter == unmasked(letter) ? kTop : 0);
            Lane* const scores = profile_ + letter * size;
            for (std::size_t place = 0; place < size; place += lanes()) {
                const V biased = look_up(d, table, hn::Load(d, letters + place));
                hn::Store(hn::Min(hn::Sub(biased, splat(kSmallScoreBias)), most), d, scores + place);
            }
        }
    }

    // The columns that a claim holds in a row adjoin, and move right from row to row.
    HWY_INLINE void apply_claims(std::uint32_t row) {
        const auto set_limit = [limits = limits_, segments = segments_, per_segments = per_segments_](
                                   std::uint32_t column, Lane limit) {
            const std::uint32_t lane = column * per_segments >> 40;
            limits[(column - lane * segments) * lanes() + lane] = limit;
        };
        std::uint32_t* const counts = buffers_.claim_counts.data();
        auto& open = buffers_.open_claims;
        for (; !later_claims_.empty() && later_claims_.front().box.query.begin == row;
             later_claims_ = later_claims_.subspan(1)) {
            const std::uint32_t first = later_claims_.front().box.subject.begin;
            open.emplace_back(&later_claims_.front(), Interval{first, first});
        }
        for (auto& [source, columns] : open) {
            const Claim claim = *source;
            auto [begin, end] = columns;
            for (; end < claim.box.subject.end && claim.rows_at(end).begin <= row; ++end)
                if (counts[end]++ == 0) set_limit(end, kZero);
            for (; begin < end && claim.rows_at(begin).end <= row; ++begin)
                if (--counts[begin] == 0) set_limit(begin, kTop);
            columns = {begin, end};
        }
        std::erase_if(open, [row](const auto& one) { return one.first->box.query.end <= row; });
    }

    // Lets the gap that enters each lane run on through all later ones.
    template <std::size_t kRound = 0>
    static HWY_INLINE Unsigned spread_gaps(Unsigned carry, const Lane* lane_costs) {
        if constexpr (kRound == kRounds) {
            return carry;
        } else {
            const Unsigned moved = shift_up<std::size_t{1} << kRound>(du, carry, hn::Zero(du));
            const Unsigned cost = hn::BitCast(du, hn::Load(d, lane_costs + kRound * lanes()));
            return spread_gaps<kRound + 1>(hn::Max(carry, hn::SaturatedSub(moved, cost)), lane_costs);
        }
    }

    template <bool kHasClaims>
    HWY_NOINLINE bool run_rows() {
        const std::size_t size = size_;
        const Lane *const profile = profile_, *const limits = limits_, *const lane_costs = lane_costs_;
        Lane *const gaps = e_, *const row_bests = row_bests_, *h = h_;
        const V first = splat(matrix_.gaps.first()), extend = splat(matrix_.gaps.extend), zero = splat(kZero);
        const Unsigned to_last_segment = cost_of(segments_ - 1);
        V carry = zero, last = zero;
        const Letters query = matrix_.query;
        int to_gain = 0;  // At most, in the rows below.
        if constexpr (kHasClaims)
            for (const Letter letter : query) to_gain += matrix_.highest[unmasked(letter)];
        for (std::size_t row = 0; row < query.size(); ++row) {
            if constexpr (kHasClaims) apply_claims(row);
            const Lane *const scores = profile + query[row] * size, *const previous = h;
            h += size + lanes();
            V diagonal = shift_up<1>(d, last, zero), f = zero, best = zero;
            for (std::size_t place = 0; place < size; place += lanes()) {
                V pair = hn::SaturatedAdd(diagonal, hn::Load(d, scores + place));
                if constexpr (kHasClaims) pair = hn::Min(pair, hn::Load(d, limits + place));
                diagonal = hn::Max(hn::Load(d, previous + place), carry);
                carry = hn::SaturatedSub(carry, extend);
                const V e = hn::Load(d, gaps + place), cell = hn::Max(pair, e);
                const V opened = hn::SaturatedSub(cell, first);
                best = hn::Max(best, cell);
                last = hn::Max(cell, f);
                hn::Store(last, d, h + place);
                hn::Store(hn::Max(hn::SaturatedSub(e, extend), opened), d, gaps + place);
                f = hn::Max(hn::SaturatedSub(f, extend), opened);
            }
            const Unsigned entering = spread_gaps(shift_up<1>(du, to_score(f), hn::Zero(du)), lane_costs);
            carry = to_lane(entering);
            last = hn::Max(last, to_lane(hn::SaturatedSub(entering, to_last_segment)));
            hn::Store(carry, d, h + size);
            hn::Store(best, d, row_bests + row * lanes());
            if (!hn::AllFalse(d, hn::Eq(best, splat(kTop)))) return false;
            if constexpr (kHasClaims) {
                to_gain -= matrix_.highest[unmasked(query[row])];
                const int needed = std::min(matrix_.min_score - to_gain, kHighest + 1);
                if (needed > 0 && hn::AllTrue(d, hn::Lt(best, splat(kZero + needed)))) {
                    rows_ = row + 1;  // No later cell can reach min_score.
                    break;
                }
            }
        }
        return true;
    }

    // A best cell ends with a pair, so the carries do not matter.
    [[nodiscard]] BestCell best_cell() const {
        const std::uint32_t rows = rows_;
        V best = splat(kZero);
        for (std::uint32_t row = 0; row < rows; ++row)
            best = hn::Max(best, hn::Load(d, row_bests_ + row * lanes()));
        const Lane value = highest_lane(d, best);
        BestCell found{value - kZero, {0, std::numeric_limits<std::uint32_t>::max()}};
        if (found.score < matrix_.min_score) return found;
        std::size_t count = 0;
        for (std::uint32_t row = 0; row < rows; ++row) {
            if (hn::AllFalse(d, hn::Eq(hn::Load(d, row_bests_ + row * lanes()), splat(value)))) continue;
            const Lane* const h = h_ + (row + 1) * (size_ + lanes());
            for (std::uint32_t segment = 0; segment < segments_; ++segment) {
                const auto is_best = hn::Eq(hn::Load(d, h + segment * lanes()), splat(value));
                if (hn::AllFalse(d, is_best)) continue;
                count += hn::CountTrue(d, is_best);
                const std::uint32_t column = hn::FindFirstTrue(d, is_best) * segments_ + segment;
                if (column < found.place.subject) found.place = {row, column};
            }
        }
        found.is_tied = count > 1;
        return found;
    }

    const SmallMatrix& matrix_;
    SmallBuffers& buffers_;
    std::span<const Claim> later_claims_ = matrix_.claims;  // That begin below the present row.
    std::uint32_t rows_ = matrix_.query.size();             // That are computed.
    std::uint32_t segments_;
    std::size_t size_;  // Lanes in a row, without its carry.
    Lane* e_;
    Lane* limits_;      // On the scores of a row's pairs: a score of 0 for those that are claimed.
    Lane* profile_;     // A row of scores for each query letter, and for its masked form.
    Lane* lane_costs_;  // Of a gap over 1, 2, 4 ... lanes.
    Lane* row_bests_;
    Lane* h_;
    std::uint64_t per_segments_ =
        (std::uint64_t{1} << 40) / segments_ + 1;  // To divide columns by multiplying.
};

BestCell sweep_rows(const SmallMatrix& matrix, SmallBuffers& buffers) {
    static_assert(RowSweep<std::int16_t>::kHighest == kHighestSmallScore);
    if (matrix.expected_score <= RowSweep<std::int8_t>::kHighest)
        if (const auto best = RowSweep<std::int8_t>(matrix, buffers).compute()) return *best;
    return RowSweep<std::int16_t>(matrix, buffers).compute().value();
}

}  // namespace
}  // namespace strandline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strandline {

HWY_EXPORT(sweep_rows);

BestCell compute_small_matrix(const SmallMatrix& matrix, SmallBuffers& buffers) {
    return HWY_DYNAMIC_DISPATCH(sweep_rows)(matrix, buffers);
}

}  // namespace strandline
#endif
