// One warp computes one tile of a pair's matrix, from the stored borders above it and to its left:
//   H(i,j)   = max(0, H(i-1,j-1) + s unless the pair is claimed, E(i,j), F(i,j))
//   E(i,j+1) = max(E(i,j) - extend, H(i,j) - first)
//   F(i+1,j) = max(F(i,j) - extend, H(i,j) - first)
// In step t, lane l computes its rows of column t - l.
#pragma once
#include "align/masks.hpp"
#include "gpu/align_kernel.hpp"

namespace strandline::gpu {

inline constexpr unsigned kAllLanes = ~0U;

__device__ inline int lane_number() { return threadIdx.x % 32; }

struct TilePlace {
    std::uint32_t row, column;
};

// A task, and its block's memory.
struct DevicePair {
    __device__ DevicePair(const AlignLaunch& launch, const AlignTask& its_task)
        : task(its_task),
          shape(task.query_length, task.subject_length),
          query(launch.letters + task.query),
          subject(launch.letters + task.subject),
          score_rows(launch.score_rows + task.first_score_row),
          work(launch.work + launch.work_offsets[blockIdx.x]) {}

    __device__ Region letters_of(TilePlace tile) const {
        return {{tile.row * kTileRows, min((tile.row + 1) * kTileRows, task.query_length)},
                {tile.column * shape.width, min((tile.column + 1) * shape.width, task.subject_length)}};
    }
    __device__ TilePlace tile_at(std::uint32_t row, std::uint32_t column) const {
        return {row / kTileRows, column / shape.width};
    }

    // [step][lane], with four bits for each of the lane's rows.
    __device__ std::uint32_t* trace() const { return reinterpret_cast<std::uint32_t*>(work); }
    // [step / kStepsPerWord][lane]. Defined only if the tile has some claims.
    __device__ std::uint32_t* claims(TilePlace tile) const {
        return part<std::uint32_t>(shape.claims(), PairShape::kClaimBytes, tile);
    }
    // H and E: [row of the lane][lane].
    __device__ int2* right_border(TilePlace tile) const {
        return part<int2>(shape.right_borders(), PairShape::kBorderBytes, tile);
    }
    // H and F: [column].
    __device__ int2* bottom_border(TilePlace tile) const {
        return part<int2>(shape.bottom_borders(), PairShape::kBorderBytes, tile);
    }
    __device__ std::uint32_t* path() const { return reinterpret_cast<std::uint32_t*>(work + shape.path()); }
    // As Claim::path_rows, but for all columns.
    __device__ std::uint32_t* path_rows() const {
        return reinterpret_cast<std::uint32_t*>(work + shape.path_rows());
    }
    // Of the alignments returned so far.
    __device__ Region* boxes() const { return reinterpret_cast<Region*>(work + shape.boxes()); }
    __device__ TileState& state(TilePlace tile) const {
        return *part<TileState>(shape.states(), sizeof(TileState), tile);
    }

    AlignTask task;
    PairShape shape;
    const Letter *query, *subject;
    const ShortScoreRow* score_rows;
    std::byte* work;
    bool uses_masked_scores = false;

private:
    template <class T>
    __device__ T* part(std::size_t first, std::size_t bytes_each, TilePlace tile) const {
        return reinterpret_cast<T*>(work + first + (tile.row * shape.columns + tile.column) * bytes_each);
    }
};

struct WarpMemory {
    static constexpr int kLetters = kProteinLetters.size();
    // Both arrays by column begin so many columns before the tile, and reach past its last step.
    static constexpr int kLeadIn = 32;

    uint4 profile[kLetters][32];          // The scores of a lane's rows, in 16 bits.
    int2 edge[kLeadIn + kTileSteps + 2];  // The top border. The bottom border overwrites it.
    Letter letters[kLeadIn + kTileSteps + 16];

    __device__ int score(std::uint32_t row, std::uint32_t column) const {
        return reinterpret_cast<const std::int16_t*>(profile[letters[kLeadIn + column]])[row];
    }
};

// The bits of a traced cell.
enum TraceBit : std::uint32_t {
    kNotFromPair = 8,
    kNotFromAbove = 4,
    kDownGoesOn = 2,   // The gap that leaves it downwards came from above, by the tie rule.
    kAcrossGoesOn = 1  // The one that leaves it to the right came from the left.
};

// What a tile must mind, and what it leaves; each kind includes the one before.
enum class TileKind { plain, claimed, traced };

// Rows past the query's end score so low that they hold no best cell.
__device__ inline void load_profile(const DevicePair& pair, std::uint32_t first_row, WarpMemory& memory) {
    constexpr std::uint32_t kLowest = 0x8000'8000;
    constexpr int kLettersPerLoad = sizeof(uint4) / sizeof(std::int16_t);
    const int lane = lane_number();
    const uint4* rows[kLaneRows];
    std::uint32_t ceilings[kLaneRows / 2] = {};
#pragma unroll
    for (std::uint32_t r = 0; r < kLaneRows; ++r) {
        const std::uint32_t row = first_row + lane * kLaneRows + r,
                            read = min(row, pair.task.query_length - 1);
        const Letter letter = pair.query[read];
        rows[r] = reinterpret_cast<const uint4*>(pair.score_rows +
                                                 (pair.task.is_by_position ? read : unmasked(letter)));
        const bool is_masked = pair.uses_masked_scores && letter & kMaskedBit;
        ceilings[r / 2] |= (row != read ? kLowest : is_masked ? 0 : ~kLowest) >> 16 << 16 * (r % 2);
    }
#pragma unroll
    for (int first = 0; first < WarpMemory::kLetters; first += kLettersPerLoad) {
        if (first >= kDnaLetters.size() && pair.task.alphabet == Alphabet::dna) break;
        std::uint32_t words[kLaneRows][kLettersPerLoad / 2];
#pragma unroll
        for (std::uint32_t r = 0; r < kLaneRows; ++r) {
            const uint4 loaded = __ldg(rows[r] + first / kLettersPerLoad);
            words[r][0] = loaded.x, words[r][1] = loaded.y, words[r][2] = loaded.z, words[r][3] = loaded.w;
        }
#pragma unroll
        for (int i = 0; i < kLettersPerLoad && first + i < WarpMemory::kLetters; ++i) {
            const auto two_rows = [&](int r) {
                return __vmins2(__byte_perm(words[r][i / 2], words[r + 1][i / 2], i % 2 ? 0x7632 : 0x5410),
                                ceilings[r / 2]);
            };
            memory.profile[first + i][lane] = {two_rows(0), two_rows(2), two_rows(4), two_rows(6)};
        }
    }
}

// A lane's rows, in the last column that it has computed.
struct LaneCells {
    int h[kLaneRows] = {}, e[kLaneRows] = {};
    int corner = 0;  // H of the row above.
    int best = 0, best_step = 0;

    // Takes H and F from above, and leaves those that go below. Returns the trace of the rows, the first in
    // the highest bits.
    template <TileKind kKind>
    __device__ std::uint32_t advance(int2& above, uint4 profile, std::uint32_t claims, GapCosts gaps) {
        const std::uint32_t scores[] = {profile.x, profile.y, profile.z, profile.w};
        const int first = gaps.first(), goes_on_below = max(gaps.open, 1);
        int diagonal = corner, f = above.y;
        std::uint32_t trace = 0;
        const auto note_sign = [&](int value) { trace = __funnelshift_l(value, trace, 1); };
        corner = above.x;
#pragma unroll
        for (std::uint32_t r = 0; r < kLaneRows; ++r) {
            // The dot product picks one half of the word, and adds it.
            int pair = __dp2a_lo(static_cast<int>(scores[r / 2]), r % 2 ? 0x100 : 1, diagonal);
            if (kKind != TileKind::plain && claims >> r & 1) pair = 0;
            diagonal = h[r];
            const int cell = h[r] = __vimax3_s32_relu(pair, e[r], f);
            if constexpr (kKind == TileKind::traced) {
                note_sign(pair - cell);
                note_sign(f - cell);
                note_sign(cell - goes_on_below - f);
                note_sign(cell - goes_on_below - e[r]);
            }
            e[r] = __viaddmax_s32(e[r], -gaps.extend, cell - first);
            f = __viaddmax_s32(f, -gaps.extend, cell - first);
        }
        above = {h[kLaneRows - 1], f};
        return trace;
    }

    __device__ void note_best(int step) {
        int highest = best;
#pragma unroll
        for (std::uint32_t r = 0; r < kLaneRows; r += 2) highest = __vimax3_s32(highest, h[r], h[r + 1]);
        if (highest > best) best_step = step;
        best = highest;
    }
};

__device__ inline LaneCells load_tile(const DevicePair& pair, TilePlace tile, const Region& letters,
                                      WarpMemory& memory) {
    const int lane = lane_number();
    __syncwarp();
    load_profile(pair, letters.query.begin, memory);
    for (std::uint32_t i = lane; i < sizeof memory.letters; i += 32) {
        const std::uint32_t column = i - WarpMemory::kLeadIn;
        memory.letters[i] =
            column < letters.subject.size() ? pair.subject[letters.subject.begin + column] : 0;
    }
    for (std::uint32_t i = lane; i < kTileColumns; i += 32)
        memory.edge[WarpMemory::kLeadIn + i] = tile.row > 0 && i < letters.subject.size()
                                                   ? pair.bottom_border({tile.row - 1, tile.column})[i]
                                                   : int2{};
    LaneCells cells;
    if (tile.column > 0) {
        const int2* left = pair.right_border({tile.row, tile.column - 1});
#pragma unroll
        for (std::uint32_t r = 0; r < kLaneRows; ++r) {
            const int2 cell = left[r * 32 + lane];
            cells.h[r] = cell.x;
            cells.e[r] = cell.y;
        }
        cells.corner = __shfl_up_sync(kAllLanes, cells.h[kLaneRows - 1], 1);
        if (lane == 0)
            cells.corner = tile.row > 0
                               ? pair.bottom_border({tile.row - 1, tile.column - 1})[pair.shape.width - 1].x
                               : 0;
    }
    __syncwarp();
    return cells;
}

// Computes `letters`, which begin where the tile does. The bottom border is left in memory.edge.
template <TileKind kKind>
__device__ LaneCells compute_tile(const DevicePair& pair, TilePlace tile, const Region& letters,
                                  WarpMemory& memory) {
    const int lane = lane_number();
    LaneCells cells = load_tile(pair, tile, letters, memory);
    const int lanes_used = (letters.query.size() + kLaneRows - 1) / kLaneRows;
    const int steps = letters.subject.size() + lanes_used - 1;
    const std::uint32_t columns = lane < lanes_used ? letters.subject.size() : 0;
    const GapCosts gaps = pair.task.gaps;

    const TileState::Claims claimed = pair.state(tile).claims;
    const std::uint32_t* claim_words = pair.claims(tile) + lane;
    const auto claims_at = [&](int step) {
        if (kKind == TileKind::plain || claimed == TileState::Claims::none) return 0U;
        return claimed == TileState::Claims::all || step >= steps ? ~0U
                                                                  : claim_words[step / kStepsPerWord * 32];
    };
    // Each step loads for the next, which hides the wait.
    const Letter* letter = memory.letters + WarpMemory::kLeadIn - lane;
    std::uint32_t* trace = pair.trace() + lane;
    std::uint32_t next_claims = claims_at(0);
    const uint4* profile = &memory.profile[0][lane];
    uint4 next_scores = profile[letter[0] * 32];
    int next_letter = letter[1];
    int2* edge = memory.edge + WarpMemory::kLeadIn;
    int2 above{}, next_top = lane == 0 ? edge[0] : int2{};
    for (int first = 0; first < steps; first += kStepsPerWord) {
        const std::uint32_t claims = next_claims;
        next_claims = claims_at(first + kStepsPerWord);
#pragma unroll
        for (int i = 0; i < kStepsPerWord; ++i) {
            const int step = first + i;
            const uint4 scores = next_scores;
            if (lane == 0) above = next_top;
            if (lane == 0) next_top = edge[step + 1];
            next_scores = profile[next_letter * 32];
            next_letter = letter[step + 2];
            if (static_cast<std::uint32_t>(step - lane) < columns) {
                const std::uint32_t bits = cells.advance<kKind>(above, scores, claims >> i * kLaneRows, gaps);
                if constexpr (kKind == TileKind::traced)
                    trace[step * 32] = bits;
                else
                    cells.note_best(step);
            }
            // The first lane gets the last one's cell, which is the bottom border's.
            above = {__shfl_sync(kAllLanes, above.x, lane + 31), __shfl_sync(kAllLanes, above.y, lane + 31)};
            if (kKind != TileKind::traced && lane == 0) edge[step - 31] = above;
        }
    }
    __syncwarp();
    return cells;
}

}  // namespace strandline::gpu
