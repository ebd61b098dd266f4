#include "scan/cpu/lane_kernel.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "scan/cpu/lane_queue.hpp"

#include "support/sized_vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/cpu/lane_kernel.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>

#include "align/lane_shifts.hpp"

HWY_BEFORE_NAMESPACE();
namespace strandline::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<std::int8_t, kMaxLanes>;
using Bytes = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr std::size_t kLanes = hn::MaxLanes(kTag);
constexpr int kLowest = -128;
// The columns of one pass down the tape: enough to hide the latency of a block, and few enough for
// the registers, or nearly so.
constexpr std::size_t kColumns = 8;
// Byte shuffles work within blocks of this many lanes.
constexpr std::size_t kBlock = std::min<std::size_t>(kLanes, 16);

HWY_INLINE Bytes all(int value) { return hn::Set(kTag, static_cast<std::int8_t>(value)); }

// Half as many lanes of 16 bits.
using WordTag = hn::CappedTag<std::int16_t, kMaxLanes / 2>;
using Words = hn::Vec<WordTag>;
constexpr int kWordCeiling = 32'000;  // No sum has wrapped round unless this was reached.

// The scores of one row letter in each column of a pass.
template <class Vector>
using ScoresOf = Vector[kColumns];

HWY_INLINE void keep(Bytes scores, Bytes& kept) { kept = scores; }
HWY_INLINE void keep(Bytes scores, Words& kept) {
#if HWY_TARGET == HWY_SCALAR
    kept = PromoteTo(WordTag(), scores);
#else
    kept = PromoteTo(WordTag(), LowerHalf(scores));
#endif
}

// The upper bound. One value X stands for all gap states of a block of cells a b / c d:
//   y = max(0, X to the left, X above)
//   a = max(H(diagonal) + s, y)    b, c = H(diagonal) + s    d = a + s
//   X = max(max(a, b, c, d) - first, y - decay)
//   H of b, c, d = max(itself, X, y)
// Its sums do not saturate, because Intel's cores have a port for plain additions beside those for maxima. A
// sum that wraps round is replaced by X or y, which are then nearly as high.
struct BoundPass {
    using Vector = Bytes;
    static constexpr int kZero = kLowest + kBoundMargin;
    static constexpr std::size_t kRows = 2;
    static constexpr std::size_t kCarried = 3;  // To the next pass: H of b, H of d, and X.

    static const ByteScoring::Terms& terms_of(const ByteScoring& scoring) { return scoring.bound; }
    static int ceiling_of(const ByteScoring& scoring) { return scoring.highest_threshold; }

    HWY_INLINE explicit BoundPass(const ByteScoring::Terms& terms)
        : raise(all(terms.first - terms.further)), lower(all(-terms.first)) {}

    HWY_INLINE void start(Bytes border) {
        for (Bytes& h : diagonal) h = border;
        for (Bytes& x : above) x = border;
    }

    template <class Scores, class Row>
    HWY_INLINE void step(const Scores& scores, const Row* rows, Bytes* carried, Bytes& best) {
        const auto &first_row = scores[rows[0]], &second_row = scores[rows[1]];
        Bytes left_upper = carried[0], left_lower = carried[1], x = carried[2];
#pragma GCC unroll 4
        for (std::size_t k = 0; k < kColumns; k += 2) {
            const Bytes y = Max(x, Max(above[k / 2], all(kZero)));
            const Bytes a = Max(Add(diagonal[k], first_row[k]), y),
                        b = Add(diagonal[k + 1], first_row[k + 1]);
            const Bytes c = Add(left_upper, second_row[k]), d = Add(a, second_row[k + 1]);
            const Bytes top = Max(Max(Max(b, c), a), d);
            best = Max(best, top);
            above[k / 2] = x = Add(Max(top, Add(y, raise)), lower);
            const Bytes gap = Max(x, y);
            diagonal[k] = left_lower;
            diagonal[k + 1] = Max(c, gap);
            left_upper = Max(b, gap);
            left_lower = Max(d, gap);
        }
        carried[0] = left_upper;
        carried[1] = left_lower;
        carried[2] = x;
    }

    Bytes raise, lower, diagonal[kColumns], above[kColumns / 2];
};

// The affine-gap recurrence, with E and F kept for the cells that come next:
//   H = max(H(diagonal) + s, E, F)    E = max(E - extend, H - first)    F likewise
// In bytes, saturation gives both the floor at 0 and the ceiling. Words have plain sums, for the reason
// above.
template <class LaneTag>
struct ExactPass {
    using Vector = hn::Vec<LaneTag>;
    static constexpr bool kSaturates = sizeof(hn::TFromD<LaneTag>) == 1;
    static constexpr int kZero = kSaturates ? kLowest : 0;
    static constexpr std::size_t kRows = 1;
    static constexpr std::size_t kCarried = 2;  // H and E.

    static const ByteScoring::Terms& terms_of(const ByteScoring& scoring) { return scoring.exact; }
    static int ceiling_of(const ByteScoring& /*scoring*/) { return kByteCeiling; }

    HWY_INLINE explicit ExactPass(const ByteScoring::Terms& terms)
        : first(Set(LaneTag(), static_cast<hn::TFromD<LaneTag>>(-terms.first))),
          extend(Set(LaneTag(), static_cast<hn::TFromD<LaneTag>>(-terms.further))) {}

    static HWY_INLINE Vector sum(Vector a, Vector b) { return kSaturates ? SaturatedAdd(a, b) : Add(a, b); }
    static HWY_INLINE Vector floored(Vector a) { return kSaturates ? a : Max(a, Zero(LaneTag())); }

    HWY_INLINE void start(Vector border) {
        for (Vector& h : diagonal) h = border;
        for (Vector& gap : f) gap = border;
    }

    template <class Scores, class Row>
    HWY_INLINE void step(const Scores& scores, const Row* rows, Vector* carried, Vector& best) {
        const auto& row = scores[rows[0]];
        Vector left = carried[0], e = carried[1];
#pragma GCC unroll 8
        for (std::size_t k = 0; k < kColumns; ++k) {
            const Vector h = Max(Max(sum(diagonal[k], row[k]), f[k]), e), opened = floored(sum(h, first));
            best = Max(best, h);
            e = Max(sum(e, extend), opened);
            f[k] = Max(sum(f[k], extend), opened);
            diagonal[k] = left;
            left = h;
        }
        carried[0] = left;
        carried[1] = e;
    }

    Vector first, extend, diagonal[kColumns], f[kColumns];
};

#if HWY_TARGET == HWY_SCALAR

struct ColumnLetters {
    struct Row {
        HWY_INLINE Bytes operator[](std::size_t k) const { return all(scores[GetLane(columns[k])]); }
        HWY_INLINE Bytes of_first_letters(std::size_t k) const { return (*this)[k]; }

        const Bytes* columns;
        const ByteRow& scores;
    };

    HWY_INLINE Row operator[](const ByteRow& scores) const { return {columns, scores}; }

    const Bytes* columns;
};

#else

// The letters of a pass, ready to look a row's scores up. A shuffle reads a table of 16 scores, so proteins
// take two. An index with its top bit set gives 0.
struct ColumnLetters {
    struct Row {
        HWY_INLINE Bytes operator[](std::size_t k) const {
            return Or(of_first_letters(k), TableLookupBytesOr0(second, letters.high[k]));
        }
        HWY_INLINE Bytes of_first_letters(std::size_t k) const {
            return TableLookupBytesOr0(first, letters.low[k]);
        }

        const ColumnLetters& letters;
        Bytes first, second;
    };

    HWY_INLINE explicit ColumnLetters(const Bytes* columns) {
        for (std::size_t k = 0; k < kColumns; ++k) {
            high[k] = Sub(columns[k], all(kBlock));
            low[k] = Or(columns[k], AndNot(high[k], all(kLowest)));
        }
    }

    HWY_INLINE Row operator[](const ByteRow& scores) const {
        return {*this, LoadDup128(kTag, scores.data()), LoadDup128(kTag, scores.data() + kBlock)};
    }

    Bytes low[kColumns], high[kColumns];
};

#endif

// For each letter of the tape, from a matrix.
template <class Vector>
HWY_INLINE void look_up(const Tape& tape, const ByteScoring::Terms& terms, Letter padding,
                        const Bytes* columns, ScoresOf<Vector>* scores) {
    const ColumnLetters letters{columns};
    const bool one_table = padding < kBlock;
    for (std::uint32_t left = tape.letter_set; left != 0; left &= left - 1) {
        const int letter = std::countr_zero(left);
        const ColumnLetters::Row row = letters[terms.scores[letter]];
        for (std::size_t k = 0; k < kColumns; ++k)
            keep(one_table ? row.of_first_letters(k) : row[k], scores[letter][k]);
    }
}

// The same from lanes that have scores by position, for the pass that begins at `first`.
HWY_NOINLINE void gather_scores(std::span<const Lane> lanes, std::size_t first, ScoresOf<Bytes>* scores) {
    for (std::size_t k = 0; k < kColumns; ++k) {
        Bytes column[kMaxLetters];
        for (std::size_t lane = 0; lane < kLanes; ++lane) {
            const bool is_inside = lane < lanes.size() && first + k < lanes[lane].letters.size();
            const ByteRow& row = is_inside ? lanes[lane].scores[first + k] : kPaddingRow;
            auto* out = reinterpret_cast<std::int8_t*>(column + lane % kBlock) + lane / kBlock * kBlock;
            for (std::size_t letter = 0; letter < kMaxLetters; letter += kBlock)
                std::memcpy(out + letter * kLanes, &row[letter], kBlock);
        }
        for (std::size_t letter = 0; letter < kMaxLetters; letter += kBlock)
            strandline::HWY_NAMESPACE::transpose_blocks(kTag, column + letter);
        for (std::size_t letter = 0; letter < kMaxLetters; ++letter) scores[letter][k] = column[letter];
    }
}

// Fills a tile's columns, each with one letter of every lane.
void load_columns(std::span<const Lane> lanes, std::size_t count, Letter padding, Bytes* columns) {
    const std::size_t squares = (count + kBlock - 1) / kBlock;
    auto* bytes = reinterpret_cast<Letter*>(columns);
    std::memset(bytes, padding, squares * kBlock * kLanes);
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        const Letters letters = lanes[lane].letters;
        const std::size_t end = std::min(letters.size(), count);
        Letter* out = bytes + lane % kBlock * kLanes + lane / kBlock * kBlock;
        std::size_t at = 0;
        for (; at + kBlock <= end; at += kBlock, out += kBlock * kLanes)
            std::memcpy(out, &letters[at], kBlock);
        if (at < end) std::memcpy(out, &letters[at], end - at);
    }
    for (std::size_t square = 0; square < squares; ++square)
        strandline::HWY_NAMESPACE::transpose_blocks(kTag, columns + square * kBlock);
}

template <int kZero>
struct LaneLevels {
    explicit LaneLevels(std::span<const Lane> lanes) {
        HWY_ALIGN std::int8_t below[kLanes], warm[kLanes];
        for (std::size_t i = 0; i < kLanes; ++i) {
            const bool is_idle = i >= lanes.size() || lanes[i].letters.empty();
            below[i] = static_cast<std::int8_t>(is_idle ? 127 : kZero + lanes[i].level.below_threshold);
            warm[i] = !is_idle && lanes[i].level.warms_up ? 127 : kZero;
        }
        below_threshold = Load(kTag, below);
        border_limit = Load(kTag, warm);
    }

    [[nodiscard]] Bytes below(const Strip& strip) const {
        return Max(below_threshold, all(kZero + strip.level.below_threshold));
    }
    [[nodiscard]] Bytes left_border(const Strip& strip) const { return Min(below(strip), border_limit); }
    [[nodiscard]] Bytes top_border(const Strip& strip) const {
        return strip.level.warms_up ? below(strip) : all(kZero);
    }

    Bytes below_threshold, border_limit;
};

// Whole sequences, whose borders are all 0.
template <class Pass>
struct PlainLevels {
    using LaneTag = hn::DFromV<typename Pass::Vector>;
    [[nodiscard]] static auto top_border(const Strip& /*strip*/) { return Set(LaneTag(), Pass::kZero); }
};

// Advances the whole tape by kColumns. scores[rows[i]][k] are those of row i in column k. `best` has a vector
// for each strip.
template <class Pass, class Levels, class Scores, class Row, class Vector>
HWY_INLINE void run_pass(const Tape& tape, const ByteScoring& scoring, const Levels& levels,
                         const Scores& scores, const Row* rows, Vector* carried, Vector* best) {
    Pass pass(Pass::terms_of(scoring));
    pass.start(levels.top_border({}));
    for (const Strip& strip : tape.strips) {
        if (strip.first_row == 0) pass.start(levels.top_border(strip));
        Vector strip_best = *best;
        for (const Row* end = rows + strip.rows; rows != end; rows += Pass::kRows) {
            pass.step(scores, rows, carried, strip_best);
            carried += Pass::kCarried;
        }
        *best++ = strip_best;
    }
}

// Each kind of scores has a function of its own, with its table in its own frame. That spares the loop
// spills.
template <class Pass, class Levels, class Vector>
HWY_NOINLINE void run_matrix_pass(const Tape& tape, const ByteScoring& scoring, const Levels& levels,
                                  const Bytes* columns, Vector* carried, Vector* best) {
    ScoresOf<Vector> scores[kMaxLetters];
    look_up(tape, Pass::terms_of(scoring), scoring.padding, columns, scores);
    run_pass<Pass>(tape, scoring, levels, scores, tape.letters.data(), carried, best);
}

template <class Pass, class Levels>
HWY_NOINLINE void run_pass_of_profile_rows(const Tape& tape, const ByteScoring& scoring, const Levels& levels,
                                           const Bytes* columns, Bytes* carried, Bytes* best) {
    run_pass<Pass>(tape, scoring, levels, ColumnLetters{columns}, tape.scores.data(), carried, best);
}

template <class Pass, class Levels>
HWY_NOINLINE void run_pass_of_profile_lanes(const Tape& tape, const ByteScoring& scoring,
                                            const Levels& levels, std::span<const Lane> lanes,
                                            std::size_t column, Bytes* carried, Bytes* best) {
    ScoresOf<Bytes> scores[kMaxLetters];
    gather_scores(lanes, column, scores);
    run_pass<Pass>(tape, scoring, levels, scores, tape.letters.data(), carried, best);
}

template <class Pass>
void add_marks(Bytes best, Bytes below, int ceiling, const LaneQueue<Lane>& running, std::uint32_t strip,
               std::vector<Mark>& marks) {
    if (AllFalse(kTag, Gt(best, below))) return;
    HWY_ALIGN std::int8_t scores[kLanes], limits[kLanes];
    Store(best, kTag, scores);
    Store(below, kTag, limits);
    for (std::size_t place = 0; place < kLanes; ++place) {
        if (scores[place] <= limits[place]) continue;
        const int score = scores[place] - Pass::kZero;
        marks.emplace_back(running.mark_of(place, strip)).score = score < ceiling ? score : kByteCeiling;
    }
}

template <class Pass>
std::vector<Mark> scan_with(const Tape& tape, std::span<const Lane> lanes, const ByteScoring& scoring) {
    const std::size_t strips = tape.strips.size();
    const std::size_t vectors = kTileSide + strips + tape.letters.size() / Pass::kRows * Pass::kCarried;
    const auto memory = hwy::AllocateAligned<std::int8_t>(vectors * kLanes);
    if (!memory) throw std::bad_alloc();
    auto* const columns = reinterpret_cast<Bytes*>(memory.get());
    Bytes *const best = columns + kTileSide, *const carried = best + strips;
    for (Bytes& value : std::span(carried, columns + vectors)) value = all(Pass::kZero);

    const bool lanes_have_scores = !lanes.empty() && lanes.front().scores != nullptr;
    std::vector<Mark> marks;
    HWY_ALIGN std::int8_t is_fresh[kLanes];
    Store(all(-1), kTag, is_fresh);
    for (LaneQueue running(lanes, kLanes); !running.is_done();) {
        const std::size_t count = running.next_columns_in_tile();
        const LaneLevels<Pass::kZero> levels(running.lanes());
        if (const auto just_begun = MaskFromVec(Load(kTag, is_fresh)); !AllFalse(kTag, just_begun)) {
            Bytes* next = carried;
            for (const Strip& strip : tape.strips) {
                const Bytes border = levels.left_border(strip);
                for (const Bytes* end = next + strip.rows / Pass::kRows * Pass::kCarried; next != end; ++next)
                    *next = IfThenElse(just_begun, border, *next);
            }
        }
        if (!lanes_have_scores)
            load_columns(running.lanes(), (count + kColumns - 1) / kColumns * kColumns, scoring.padding,
                         columns);
        for (std::size_t i = 0; i < strips; ++i) best[i] = all(Pass::kZero);
        for (std::size_t column = 0; column < count; column += kColumns) {
            if (lanes_have_scores)
                run_pass_of_profile_lanes<Pass>(tape, scoring, levels, running.lanes(), column, carried,
                                                best);
            else if (!tape.scores.empty())
                run_pass_of_profile_rows<Pass>(tape, scoring, levels, columns + column, carried, best);
            else
                run_matrix_pass<Pass>(tape, scoring, levels, columns + column, carried, best);
        }
        for (std::uint32_t i = 0; i < strips; ++i)
            add_marks<Pass>(best[i], levels.below(tape.strips[i]), Pass::ceiling_of(scoring), running, i,
                            marks);
        Store(Zero(kTag), kTag, is_fresh);
        running.advance(count, [&](std::size_t lane, std::size_t /*number*/) { is_fresh[lane] = -1; });
    }
    return marks;
}

// Scores each sequence with a tape of one. After each pass, between(best, state) may change all the scores
// that are kept. When a sequence ends, result(lane, best) gives its number.
template <class Pass, class Between, class Result, class Vector = typename Pass::Vector>
void score_whole(const Tape& tape, std::span<const Letters> sequences, const ByteScoring& scoring,
                 const Between& between, const Result& result, int* scores) {
    constexpr hn::DFromV<Vector> kLaneTag;
    using Value = hn::TFromV<Vector>;
    const std::size_t strips = tape.strips.size(),
                      vectors = strips + tape.letters.size() / Pass::kRows * Pass::kCarried;
    const auto memory = hwy::AllocateAligned<std::int8_t>(vectors * sizeof(Vector));
    if (!memory) throw std::bad_alloc();
    const std::span<Vector> state(reinterpret_cast<Vector*>(memory.get()),
                                  vectors);  // Each strip's best comes first.
    const PlainLevels<Pass> levels;
    for (Vector& value : state) value = levels.top_border({});

    Bytes columns[kTileSide];
    for (LaneQueue queue(sequences, hn::Lanes(kLaneTag)); !queue.is_done();) {
        const std::size_t count = (queue.next_columns() + kColumns - 1) / kColumns * kColumns;
        load_columns(queue.lanes(), count, scoring.padding, columns);
        for (std::size_t column = 0; column < count; column += kColumns) {
            run_matrix_pass<Pass>(tape, scoring, levels, columns + column, &state[strips], state.data());
            for (std::size_t i = 1; i < strips; ++i) state[0] = Max(state[0], state[i]);
            between(state[0], state);
        }
        HWY_ALIGN Value best[kLanes], has_ended[kLanes] = {};
        Store(state[0], kLaneTag, best);
        queue.advance(count, [&](std::size_t lane, std::size_t number) {
            scores[number] = result(lane, best[lane]);
            has_ended[lane] = -1;
        });
        const auto is_fresh = MaskFromVec(Load(kLaneTag, has_ended));
        if (queue.is_done() || AllFalse(kLaneTag, is_fresh)) continue;
        for (Vector& value : state) value = IfThenElse(is_fresh, levels.top_border({}), value);
    }
}

}  // namespace

unsigned count_lanes() { return kLanes; }

const char* name_target() { return HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET); }

void scan(const Tape& tape, std::span<const Lane> lanes, const ByteScoring& scoring, Recurrence recurrence,
          std::vector<Mark>& marks) {
    marks = recurrence == Recurrence::bound ? scan_with<BoundPass>(tape, lanes, scoring)
                                            : scan_with<ExactPass<Tag>>(tape, lanes, scoring);
}

void score_in_words(const Tape& tape, std::span<const Letters> sequences, const ByteScoring& scoring,
                    int* scores) {
    const auto keep_all = [](Words /*best*/, std::span<Words> /*state*/) HWY_ATTR {};
    const auto result = [](std::size_t /*lane*/, int best) {
        return best < kWordCeiling ? best : kBeyondLanes;
    };
    score_whole<ExactPass<WordTag>>(tape, sequences, scoring, keep_all, result, scores);
}

// Whenever a lane's best score nears the end of a byte, all its scores are lowered, and what was taken off is
// added at the end. Scores that would fall below 0 stay there, which only raises them.
void bound_in_bytes(const Tape& tape, std::span<const Letters> sequences, const ByteScoring& scoring,
                    int* bounds) {
    constexpr int kZero = BoundPass::kZero, kUsualGainOfPass = 8 * kColumns;
    const Bytes kept = all(kZero + std::max(scoring.highest_threshold - kUsualGainOfPass, 0));
    HWY_ALIGN std::int8_t values[kLanes], peaks[kLanes];
    int taken[kLanes] = {};
    Store(all(kZero), kTag, peaks);
    const auto lower = [&](Bytes best, std::span<Bytes> state) HWY_ATTR {
        if (AllFalse(kTag, Gt(best, kept))) return;
        Store(Max(Load(kTag, peaks), best), kTag, peaks);
        const Bytes excess = Sub(Max(best, kept), kept);
        for (Bytes& value : state) value = Max(SaturatedSub(value, excess), all(kZero));
        Store(excess, kTag, values);
        for (std::size_t lane = 0; lane < kLanes; ++lane) taken[lane] += values[lane];
    };
    const auto result = [&](std::size_t lane, int best) -> int {
        const std::int64_t bound =
            std::int64_t{std::exchange(taken[lane], 0) + best - kZero} * scoring.divisor;
        const bool has_wrapped = std::exchange(peaks[lane], kZero) - kZero >= scoring.highest_threshold;
        return has_wrapped ? kBeyondLanes : std::min<std::int64_t>(bound, kBeyondLanes);
    };
    score_whole<BoundPass>(tape, sequences, scoring, lower, result, bounds);
}

}  // namespace strandline::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strandline::cpu {

HWY_EXPORT(count_lanes);
HWY_EXPORT(name_target);
HWY_EXPORT(scan);
HWY_EXPORT(score_in_words);
HWY_EXPORT(bound_in_bytes);

unsigned lane_count() { return HWY_DYNAMIC_DISPATCH(count_lanes)(); }

std::string instruction_set() { return HWY_DYNAMIC_DISPATCH(name_target)(); }

std::vector<Mark> scan_lanes(const Tape& tape, std::span<const Lane> lanes, const ByteScoring& scoring,
                             Recurrence recurrence) {
    std::vector<Mark> marks;
    HWY_DYNAMIC_DISPATCH(scan)(tape, lanes, scoring, recurrence, marks);
    return marks;
}

std::vector<int> score_lanes(const Tape& tape, std::span<const Letters> sequences,
                             const ByteScoring& scoring) {
    std::vector<int> scores(sequences.size());
    HWY_DYNAMIC_DISPATCH(score_in_words)(tape, sequences, scoring, scores.data());
    return scores;
}

std::vector<int> bound_lanes(const Tape& tape, std::span<const Letters> sequences,
                             const ByteScoring& scoring) {
    std::vector<int> bounds(sequences.size());
    HWY_DYNAMIC_DISPATCH(bound_in_bytes)(tape, sequences, scoring, bounds.data());
    return bounds;
}

}  // namespace strandline::cpu
#endif
