// The striped Smith-Waterman kernel, for every lane width and instruction set.
#include <algorithm>
#include <bit>
#include <limits>

#include "align/lane_scale.hpp"
#include "align/tile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "align/tile_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "align/lane_shifts.hpp"

HWY_BEFORE_NAMESPACE();
namespace strandline::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Computes a tile column by column, with its rows laid out as TileCells describes.
//   H(i,j) = max(floor, H(i-1,j-1) + score(i,j), E(i,j), F(i,j))
//   E(i,j+1) = max(E(i,j) - extend, H(i,j) - first)
//   F(i+1,j) = max(F(i,j) - extend, H(i,j) - first)
// A column first carries F within each lane only. What crosses into the next lane (the carry) and the floor
// are applied when the next column reads H. E does not see F, which leaves H as it is: a gap down and then
// across scores the same as across and then down.
template <class Lane>
class StripedTile {
    using D = hn::CappedTag<Lane, kVectorBytes / sizeof(Lane)>;
    using V = hn::Vec<D>;
    static constexpr D d{};
    static constexpr std::size_t kMaxLanes = hn::MaxLanes(d);
    static constexpr std::size_t kRounds = std::max<std::size_t>(std::bit_width(kMaxLanes) / 2, 1);
    static constexpr Lane kTop = std::numeric_limits<Lane>::max();

public:
    StripedTile(TileQuery& query, const Tile& tile, const LaneScale& scale)
        : query_(query),
          tile_(tile),
          scale_(scale),
          rows_(query.rows.size()),
          segments_((rows_ + lanes() - 1) / lanes()),
          size_(segments_ * lanes()),
          columns_(tile.subject.size()),
          e_(query.work.reserve<Lane>(3 * size_ + lanes() + 2 * (columns_ + 1))),
          limits_(e_ + size_),
          h_(limits_ + size_),
          edge_(h_ + size_ + lanes()) {
        for (std::size_t round = 0; round < kRounds; ++round)
            for (std::uint64_t times = 1; times <= 3; ++times)
                lane_costs_[round][times - 1] = cost_of(times * segments_ << 2 * round);
        if (TileCells* cells = tile.cells) {
            column_stride_ = size_ + lanes();
            h_ = cells->columns.reserve<Lane>(column_stride_ * (columns_ + 1));
            cells->lane_bytes = sizeof(Lane);
            cells->lanes = lanes();
            cells->segments = segments_;
            cells->origin = scale.origin();
            cells->extend = scale.extend;
        }
    }

    // False if a score passes the ceiling.
    bool compute(TileResult& result) {
        load_profile();
        load_left();
        load_top();
        if (!run_columns(result)) return false;
        if (tile_.wants_bottom) result.bottom = finish_border(bottom_border());
        if (tile_.wants_right) result.right = finish_border(right_border());
        return true;
    }

private:
    // What a gap loses over some rows, in wrapping arithmetic, and the least value that can afford it.
    struct Cost {
        HWY_ALIGN Lane amount[kMaxLanes], least[kMaxLanes];
    };

    static std::uint32_t lanes() { return hn::Lanes(d); }
    static HWY_INLINE V splat(std::int64_t value) { return hn::Set(d, static_cast<Lane>(value)); }

    // Stops at the floor.
    static HWY_INLINE V pay(V v, const Cost& cost) {
        return hn::Sub(hn::Max(v, hn::Load(d, cost.least)), hn::Load(d, cost.amount));
    }

    // What the gaps that enter the lanes are worth kTimes * 4^kRound lanes later.
    template <std::size_t kRound, std::size_t kTimes>
    HWY_INLINE V moved_gaps(V carry, V floor) const {
        constexpr std::size_t kDistance = kTimes << 2 * kRound;
        if constexpr (kDistance >= kMaxLanes) return floor;
        return pay(shift_up<kDistance>(d, carry, floor), lane_costs_[kRound][kTimes - 1]);
    }

    // Lets the gap that enters each lane run on through all later ones. The next column waits for this, so
    // it takes few rounds of three independent steps.
    template <std::size_t kRound = 0>
    HWY_INLINE V spread_gaps(V carry, V floor) const {
        if constexpr (kRound == kRounds) {
            return carry;
        } else {
            const V once = moved_gaps<kRound, 1>(carry, floor);
            if (kRound > 0 && hn::AllFalse(d, hn::Gt(once, carry))) return carry;
            const V further =
                hn::Max(moved_gaps<kRound, 2>(carry, floor), moved_gaps<kRound, 3>(carry, floor));
            return spread_gaps<kRound + 1>(hn::Max(hn::Max(carry, once), further), floor);
        }
    }

    [[nodiscard]] Cost cost_of(std::uint64_t rows) const {
        const std::int64_t most = std::int64_t{kTop} - scale_.floor;
        const auto amount = std::min<std::int64_t>(std::min<std::uint64_t>(rows, most) * scale_.extend, most);
        Cost cost;
        hn::Store(splat(amount), d, cost.amount);
        hn::Store(splat(scale_.floor + amount), d, cost.least);
        return cost;
    }

    // Calls visit(row, place in a column, segment) for each row.
    template <class Visit>
    HWY_INLINE void for_each_row(Visit visit) const {
        const std::uint32_t rows = rows_, segments = segments_;
        for (std::uint32_t lane = 0, row = 0; row < rows; ++lane)
            for (std::uint32_t segment = 0, end = std::min(rows, row + segments); row < end; ++segment, ++row)
                visit(row, std::size_t{segment} * lanes() + lane, segment);
    }

    void load_profile() {
        TileQuery::Stripes& stripes = query_.stripes[std::countr_zero(sizeof(Lane))];
        Lane* letters = stripes.letters.reserve<Lane>(size_);
        profile_ = stripes.scores.reserve<Lane>(size_ * 2 * kMaxLetters);
        if (stripes.ready == 0) {
            std::fill_n(letters, size_, kPadding);
            for_each_row(
                [letters, from = query_.rows.letters.data()](auto row, auto place, auto /*segment*/) {
                    letters[place] = static_cast<Lane>(from[row]);
                });
        }
        std::uint64_t wanted = 0;
        for (const Letter letter : tile_.subject) wanted |= std::uint64_t{1} << letter;
        for (wanted &= ~stripes.ready; wanted != 0; wanted &= wanted - 1) {
            const int letter = std::countr_zero(wanted);
            load_scores(letters, letter);
            stripes.ready |= std::uint64_t{1} << letter;
        }
    }

    void load_scores(const Lane* letters, Letter subject_letter) {
        const TileScoring& scoring = *query_.scoring;
        const std::size_t size = size_;
        const int planes = scoring.planes;
        const Letter column = unmasked(subject_letter);
        Lane* scores = profile_ + subject_letter * size;
        const bool is_by_position = !query_.rows.scores.empty();
        if (is_by_position) {
            std::fill_n(scores, size, scoring.lowest);
            for_each_row([scores, column, rows = query_.rows.scores.data()](auto row, auto place, auto) {
                if (rows[row] != nullptr) scores[place] = static_cast<Lane>((*rows[row])[column]);
            });
        }
        const V lowest = splat(scoring.lowest), column_mask = splat(subject_letter & kMaskedBit);
        const auto from_matrix = [&](V rows) HWY_ATTR {
            V sum = look_up(d, scoring.bytes[0][column].data(), rows);
            if constexpr (sizeof(Lane) > 1)
                for (int plane = 1; plane < planes; ++plane)
                    sum = hn::Or(sum, hn::ShiftLeftSame(look_up(d, scoring.bytes[plane][column].data(), rows),
                                                        8 * plane));
            return hn::Add(sum, lowest);
        };
        for (std::size_t place = 0; place < size; place += lanes()) {
            const V marked = hn::Load(d, letters + place), rows = hn::And(marked, splat(kMaskedBit - 1));
            const V score = is_by_position ? hn::Load(d, scores + place) : from_matrix(rows);
            hn::Store(
                hn::IfThenElse(hn::Eq(hn::Or(marked, column_mask), rows), score, hn::Min(score, splat(0))), d,
                scores + place);
        }
    }

    void load_left() {
        std::fill_n(h_, size_ + lanes(), scale_.floor);
        std::fill_n(e_, size_, scale_.floor);
        if (!tile_.incoming.left) return;
        for_each_row([h = h_, e = e_, scale = scale_, left = tile_.incoming.left->data()](
                         auto row, auto place, auto /*segment*/) {
            h[place] = static_cast<Lane>(scale.to_lane(left[row].score));
            e[place] = static_cast<Lane>(scale.to_lane(left[row].gap));
        });
    }

    void load_top() {
        Lane* const edge = edge_;
        const LaneScale scale = scale_;
        if (!tile_.incoming.top) return std::fill(edge, edge + 2 * (columns_ + 1), scale.floor);
        const BorderCell* top = tile_.incoming.top->data();
        for (std::size_t i = 0, last = columns_; i <= last; ++i) {
            edge[2 * i] = static_cast<Lane>(scale.to_lane(top[i].score));
            edge[2 * i + 1] = static_cast<Lane>(scale.to_lane(top[i].gap));
        }
    }

    [[nodiscard]] std::vector<BorderCell> bottom_border() const {
        std::vector<BorderCell> bottom(columns_ + 1);
        bottom[0].score = tile_.incoming.left ? (*tile_.incoming.left)[rows_ - 1].score : 0;
        const LaneScale scale = scale_;
        for (std::size_t i = 0; i < columns_; ++i)
            bottom[i + 1] = {scale.to_score(edge_[2 * i]), scale.to_score(edge_[2 * i + 1])};
        return bottom;
    }

    [[nodiscard]] std::vector<BorderCell> right_border() const {
        std::vector<BorderCell> right(rows_);
        const Lane* h = h_ + columns_ * column_stride_;
        for_each_row([h, carries = h + size_, e = e_, scale = scale_, out = right.data()](
                         auto row, auto place, auto segment) {
            const std::int64_t gap = carries[place % lanes()] - std::int64_t{scale.extend} * segment;
            out[row] = {scale.to_score(static_cast<int>(std::max<std::int64_t>(h[place], gap))),
                        scale.to_score(e[place])};
        });
        return right;
    }

    // Every cell may open a gap; saying so here keeps borders from depending on the lanes' width.
    [[nodiscard]] Border finish_border(std::vector<BorderCell> cells) const {
        const int first = query_.scoring->gaps.first();
        int any = 0;
        for (BorderCell& cell : cells) {
            cell.gap = std::max(cell.gap, cell.score - first);
            any |= cell.score;
        }
        return any != 0 ? std::make_shared<const std::vector<BorderCell>>(std::move(cells)) : nullptr;
    }

    // Lowers the limits of some rows to the floor. If they are the first, it raises the others.
    HWY_INLINE void bar_rows(std::uint32_t begin, std::uint32_t end, bool are_first) {
        const auto lane_of = [&](std::uint32_t row) -> std::uint32_t { return row * per_segments_ >> 32; };
        const std::uint32_t first_lane = lane_of(begin), end_lane = lane_of(end);
        const std::uint32_t first_segment = begin - first_lane * segments_,
                            end_segment = end - end_lane * segments_;
        const V lane = hn::Iota(d, 0);
        Lane* const limits = limits_;
        std::size_t segment = 0;
        // Between these segments the same lanes are barred.
        for (const std::uint32_t stop :
             {std::min(first_segment, end_segment), std::max(first_segment, end_segment), segments_}) {
            const auto inside = hn::AndNot(hn::Lt(lane, splat(first_lane + (segment < first_segment))),
                                           hn::Lt(lane, splat(end_lane + (segment < end_segment))));
            const V limit = hn::IfThenElse(inside, splat(scale_.floor), splat(kTop));
            for (; segment < stop; ++segment) {
                Lane* const place = limits + segment * lanes();
                hn::Store(are_first ? limit : hn::Min(limit, hn::Load(d, place)), d, place);
            }
        }
    }

    // Sets the limits for a column, and notes the next at which they may change. False if no row is claimed.
    HWY_INLINE bool apply_claims(std::size_t column) {
        const std::uint32_t position = tile_.first_column + column, last = tile_.first_column + columns_ - 1;
        const auto rows_at = [&](const Claim& claim, std::uint32_t at) {
            const auto in_tile = [&](std::uint32_t row) {
                return std::min(row - std::min(row, tile_.first_row), rows_);
            };
            const Interval rows = claim.rows_at(at);
            return Interval{in_tile(rows.begin), in_tile(rows.end)};
        };
        std::uint32_t change = last + 1;
        bool any = false;
        for (const Claim& claim : tile_.claims) {
            const auto [begin, end] = claim.box.subject;
            if (begin > position) change = std::min(change, begin);
            if (begin > position || end <= position) continue;
            const Interval rows = rows_at(claim, position);
            change = std::min(change, rows == rows_at(claim, std::min(last, end - 1)) ? end : position + 1);
            if (rows.empty()) continue;
            bar_rows(rows.begin, rows.end, !any);
            any = true;
        }
        next_change_ = change - tile_.first_column;
        return any;
    }

    // Calls no function, so that its vectors stay in registers.
    HWY_NOINLINE bool run_columns(TileResult& result) {
        const std::size_t size = size_, stride = column_stride_;
        const Lane* const profile = profile_;
        Lane *const gaps = e_, *const limits = limits_, *edge = edge_, *h = h_;
        const bool wants_bottom = tile_.wants_bottom;
        bool has_claims = false;
        const Cost to_last_row = cost_of(segments_ - 1);
        const V first = splat(scale_.first), extend = splat(scale_.extend), floor = splat(scale_.floor);
        V best = floor, carry = floor, last_row = hn::Load(d, h + size - lanes());
        V record = splat(std::clamp<std::int64_t>(std::int64_t{tile_.min_score} - 1 - scale_.origin(),
                                                  scale_.floor, scale_.ceiling));
        const Letters subject = tile_.subject;
        for (std::size_t column = 0; column < subject.size(); ++column, edge += 2) {
            const Lane *const scores = profile + subject[column] * size, *const previous = h;
            h += stride;
            V diagonal = shift_up<1>(d, last_row, splat(edge[0])), f = floor;
            const auto advance = [&](std::size_t place, V pair) HWY_ATTR {
                diagonal = hn::Max(hn::Load(d, previous + place), carry);
                carry = hn::Max(hn::Sub(carry, extend), floor);
                const V e = hn::Load(d, gaps + place), cell = hn::Max(pair, e), opened = hn::Sub(cell, first);
                best = hn::Max(best, cell);
                last_row = hn::Max(cell, f);
                hn::Store(last_row, d, h + place);
                hn::Store(hn::Max(hn::Sub(e, extend), opened), d, gaps + place);
                f = hn::Max(hn::Sub(f, extend), opened);
            };
            if (column == next_change_) has_claims = apply_claims(column);
            if (has_claims) {
                for (std::size_t place = 0; place < size; place += lanes())
                    advance(place, hn::Min(hn::Add(diagonal, hn::Load(d, scores + place)),
                                           hn::Load(d, limits + place)));
            } else {
                for (std::size_t place = 0; place < size; place += lanes())
                    advance(place, hn::Add(diagonal, hn::Load(d, scores + place)));
            }
            f = hn::Max(f, floor);
            last_row = hn::Max(last_row, floor);
            carry = shift_up<1>(d, f, splat(edge[3]));
            if (!hn::AllFalse(d, hn::Gt(pay(carry, to_last_row), f))) {
                carry = spread_gaps(carry, floor);
                last_row = hn::Max(last_row, pay(carry, to_last_row));
                f = hn::Max(f, pay(carry, lane_costs_[0][0]));
            }
            hn::Store(carry, d, h + size);
            if (wants_bottom) {
                edge[0] = last_value(d, last_row);
                edge[1] = last_value(d, f);
            }
            if (!hn::AllFalse(d, hn::Gt(best, record))) {
                const Lane value = highest_lane(d, best);
                if (value > scale_.ceiling) return false;
                record = splat(value);
                result.column = column;
            }
        }
        result.score = scale_.to_score(highest_lane(d, best));
        return true;
    }

    std::array<std::array<Cost, 3>, kRounds> lane_costs_;  // For 1, 2, 3; 4, 8, 12; 16, 32, 48 lanes.
    TileQuery& query_;
    const Tile& tile_;
    LaneScale scale_;
    std::uint32_t rows_, segments_;
    std::size_t size_;  // Lanes in a column, without its carry.
    std::size_t columns_;
    std::size_t column_stride_ = 0;  // 0 unless the cells are kept.
    Lane* e_;
    Lane* limits_;  // On the scores of a column's pairs: the floor for those that are claimed.
    Lane* h_;       // The left border, and the columns after it.
    Lane* edge_;    // The top border's scores and gaps. The bottom border overwrites it, one cell behind.
    Lane* profile_ = nullptr;
    std::size_t next_change_ = 0;  // The next column that needs other limits.
    std::uint64_t per_segments_ = (std::uint64_t{1} << 32) / segments_ + 1;  // To divide rows by multiplying.
};

template <class Lane>
HWY_NOINLINE bool try_lanes(TileQuery& query, const Tile& tile, const ScoreRange& range, TileResult& result) {
    const std::optional<LaneScale> scale = fit_lanes(8 * sizeof(Lane), range, *query.scoring);
    return scale && StripedTile<Lane>(query, tile, *scale).compute(result);
}

TileResult compute_tile(TileQuery& query, const Tile& tile) {
    const ScoreRange range(tile, query.scoring->gaps);
    TileResult result;
    if (try_lanes<std::int8_t>(query, tile, range, result) ||
        try_lanes<std::int16_t>(query, tile, range, result) ||
        try_lanes<std::int32_t>(query, tile, range, result))
        return result;
    throw score_overflow();
}

}  // namespace
}  // namespace strandline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strandline {

HWY_EXPORT(compute_tile);

TileResult TileQuery::compute(const Tile& tile) { return HWY_DYNAMIC_DISPATCH(compute_tile)(*this, tile); }

}  // namespace strandline
#endif
