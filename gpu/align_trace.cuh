// One warp follows an alignment back from its end by the tie rule, computing each tile on the way again.
// Its lanes look at the next 32 cells at once, and all hold the same state.
#pragma once
#include "gpu/align_tile.cuh"

namespace strandline::gpu {

// Its runs lie in DevicePair::path, the last first, and its rows in DevicePair::path_rows.
struct TracedAlignment {
    Region box;
    std::uint32_t runs;
    int masked_score;  // Of its best stretch; only if the query has a mask.
};

class Walker {
public:
    __device__ Walker(const DevicePair& pair, WarpMemory& memory, int score)
        : pair_(pair), memory_(memory), score_(score) {}

    // The alignment ends in a column of the pair and in a row of tiles.
    __device__ TracedAlignment walk(std::uint32_t tile_row, std::uint32_t column) {
        query_ = min((tile_row + 1) * kTileRows, pair_.task.query_length);
        subject_ = column + 1;
        Region box{};
        while (score_ > 0) {
            const TilePlace tile = pair_.tile_at(query_ - 1, subject_ - 1);
            const Region letters = pair_.letters_of(tile);
            top_ = letters.query.begin;
            left_ = letters.subject.begin;
            const LaneCells cells =
                compute_tile<TileKind::traced>(pair_, tile, {{top_, query_}, {left_, subject_}}, memory_);
            if (box.subject.end == 0) {
                query_ = top_ + first_row_with_score(cells) + 1;
                box = {{0, query_}, {0, subject_}};
            }
            while (score_ > 0 && query_ > top_ && subject_ > left_) {
                if (is_in_gap_)
                    take_gap_letters();
                else if (!take_pairs())
                    open_gap();
            }
        }
        end_run();
        box.query.begin = query_;
        box.subject.begin = subject_;
        return {box, runs_, best_masked_};
    }

private:
    static __device__ int leading_lanes(bool holds) {
        return __clz(__brev(~__ballot_sync(kAllLanes, holds)));
    }

    __device__ std::uint32_t first_row_with_score(const LaneCells& cells) const {
        std::uint32_t row = kLaneRows;
#pragma unroll
        for (int r = kLaneRows - 1; r >= 0; --r)
            if (cells.h[r] == score_) row = r;
        const int lane = leading_lanes(row == kLaneRows);
        return lane * kLaneRows + __shfl_sync(kAllLanes, row, lane);
    }

    // Of the cell so many rows and columns before the walk's, which must lie in the tile.
    __device__ std::uint32_t bits_at(std::uint32_t rows, std::uint32_t columns) const {
        const std::uint32_t row = query_ - 1 - rows - top_, lane = row / kLaneRows;
        const std::uint32_t step = subject_ - 1 - columns - left_ + lane;
        return pair_.trace()[step * 32 + lane] >> 4 * (kLaneRows - 1 - row % kLaneRows);
    }

    __device__ bool take_pairs() {
        const std::uint32_t lane = lane_number();
        const bool is_pair =
            lane < min(query_ - top_, subject_ - left_) && !(bits_at(lane, lane) & kNotFromPair);
        const int own = is_pair ? memory_.score(query_ - 1 - lane - top_, subject_ - 1 - lane - left_) : 0;
        int sum = own;
        for (std::uint32_t distance = 1; distance < 32; distance *= 2)
            if (const int before = __shfl_up_sync(kAllLanes, sum, distance); lane >= distance) sum += before;
        const int count = leading_lanes(is_pair && score_ - (sum - own) > 0);
        if (count == 0) return false;
        score_ -= __shfl_sync(kAllLanes, sum, count - 1);
        if (pair_.task.has_mask) {
            const int masked = is_pair && pair_.query[query_ - 1 - lane] & kMaskedBit ? min(own, 0) : own;
            for (int i = 0; i < count; ++i) add_masked(__shfl_sync(kAllLanes, masked, i));
        }
        move(Edit::pair, count);
        return true;
    }

    __device__ void open_gap() {
        is_in_gap_ = true;
        pay(pair_.task.gaps.first());
        move(bits_at(0, 0) & kNotFromAbove ? Edit::subject_only : Edit::query_only, 1);
    }

    __device__ void take_gap_letters() {
        const std::uint32_t lane = lane_number();
        const bool is_down = run_.edit == Edit::query_only;
        const std::uint32_t room = min(is_down ? query_ - top_ : subject_ - left_, 32U);
        const std::uint32_t count = leading_lanes(
            lane < room && (is_down ? bits_at(lane, 0) & kDownGoesOn : bits_at(0, lane) & kAcrossGoesOn));
        is_in_gap_ = count == room;
        pay(count * pair_.task.gaps.extend);
        move(run_.edit, count);
    }

    __device__ void pay(int cost) {
        score_ += cost;
        add_masked(-cost);
    }

    __device__ void add_masked(int score) {
        masked_ = max(masked_ + score, 0);
        best_masked_ = max(best_masked_, masked_);
    }

    // At most 32 letters.
    __device__ void move(Edit edit, std::uint32_t length) {
        if (edit != run_.edit) end_run();
        run_ = {edit, run_.length + length};
        if (const std::uint32_t lane = lane_number(); edit != Edit::query_only && lane < length)
            pair_.path_rows()[subject_ - 1 - lane] = edit == Edit::pair ? query_ - 1 - lane : query_;
        if (edit != Edit::subject_only) query_ -= length;
        if (edit != Edit::query_only) subject_ -= length;
    }

    __device__ void end_run() {
        if (lane_number() == 0) pair_.path()[runs_] = packed_run(run_);
        ++runs_;
        run_.length = 0;
    }

    const DevicePair& pair_;
    WarpMemory& memory_;
    int score_;  // Of the cell reached; in a gap, what it must score to have opened it.
    std::uint32_t query_ = 0, subject_ = 0;  // The letters before these are not yet passed.
    std::uint32_t top_ = 0, left_ = 0;       // Of the tile.
    bool is_in_gap_ = false;
    EditRun run_{Edit::pair, 0};
    std::uint32_t runs_ = 0;
    int masked_ = 0, best_masked_ = 0;
};

}  // namespace strandline::gpu
