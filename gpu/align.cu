// A block aligns one pair at a time. It keeps the borders of all tiles, so that after each alignment it
// computes only the tiles that the claim changes. Its warps share the tiles of an antidiagonal.
#include "align/claims.hpp"
#include "gpu/align_trace.cuh"

namespace strandline::gpu {
namespace {

constexpr int kMostTeamWarps = kTeamWarps[0];

__device__ std::uint32_t warp_number() { return threadIdx.x / 32; }
__device__ std::uint32_t warp_count() { return blockDim.x / 32; }

// Returns whether any lane found another value there. `is_fresh` says that there is none yet.
__device__ bool replace(int2& stored, int2 value, bool is_fresh) {
    const bool differs = is_fresh || stored.x != value.x || stored.y != value.y;
    if (differs) stored = value;
    return differs;
}

// Returns whether it made a later tile stale.
__device__ bool update_tile(const DevicePair& pair, TilePlace tile, bool is_fresh, WarpMemory& memory) {
    const int lane = lane_number();
    const Region letters = pair.letters_of(tile);
    TileState& state = pair.state(tile);
    const LaneCells cells = state.claims == TileState::Claims::none
                                ? compute_tile<TileKind::plain>(pair, tile, letters, memory)
                                : compute_tile<TileKind::claimed>(pair, tile, letters, memory);
    bool bottom_differs = false, right_differs = false;
    if (tile.row + 1 < pair.shape.rows)
        for (std::uint32_t i = lane; i < letters.subject.size(); i += 32)
            bottom_differs |=
                replace(pair.bottom_border(tile)[i], memory.edge[WarpMemory::kLeadIn + i], is_fresh);
    if (tile.column + 1 < pair.shape.columns) {
#pragma unroll
        for (std::uint32_t r = 0; r < kLaneRows; ++r)
            right_differs |=
                replace(pair.right_border(tile)[r * 32 + lane], {cells.h[r], cells.e[r]}, is_fresh);
    }
    bottom_differs = __any_sync(kAllLanes, bottom_differs);
    right_differs = __any_sync(kAllLanes, right_differs);

    int best = cells.best, column = cells.best_step - lane;
    for (int distance = 16; distance > 0; distance /= 2) {
        const int other = __shfl_xor_sync(kAllLanes, best, distance),
                  its = __shfl_xor_sync(kAllLanes, column, distance);
        if (other > best || (other == best && its < column)) column = its;
        best = max(best, other);
    }
    if (lane == 0) {
        state.score = best;
        state.column = letters.subject.begin + column;
        state.is_stale = false;
        if (bottom_differs) pair.state({tile.row + 1, tile.column}).is_stale = true;
        if (right_differs) pair.state({tile.row, tile.column + 1}).is_stale = true;
        if (bottom_differs && right_differs) pair.state({tile.row + 1, tile.column + 1}).is_stale = true;
    }
    return bottom_differs || right_differs;
}

// Computes the stale tiles, which all touch `letters`, and those that they change.
__device__ void update(const DevicePair& pair, const Region& letters, bool is_fresh, WarpMemory& memory) {
    const TilePlace first = pair.tile_at(letters.query.begin, letters.subject.begin),
                    last = pair.tile_at(letters.query.end - 1, letters.subject.end - 1);
    __syncthreads();
    for (std::uint32_t wave = first.row + first.column, last_wave = last.row + last.column; wave <= last_wave;
         ++wave) {
        const std::uint32_t top = max(first.row, wave - min(wave, pair.shape.columns - 1));
        const std::uint32_t end = min(pair.shape.rows, wave - first.column + 1);
        bool spreads = false;
        for (std::uint32_t row = top + warp_number(); row < end; row += warp_count())
            if (pair.state({row, wave - row}).is_stale)
                spreads |= update_tile(pair, {row, wave - row}, is_fresh, memory);
        if (__syncthreads_or(spreads)) last_wave = max(last_wave, wave + 2);
    }
}

template <class Visit>
__device__ void for_each_state(const DevicePair& pair, std::uint32_t first, std::uint32_t stride,
                               Visit visit) {
    TileState* states = &pair.state({0, 0});
    for (std::uint32_t i = first; i < pair.shape.tiles(); i += stride) visit(states[i], i);
}

struct End {
    int score;
    std::uint32_t column, tile_row;
};

// Each warp finds it for itself.
__device__ End best_end(const DevicePair& pair) {
    unsigned long long best = 0;
    for_each_state(pair, lane_number(), 32, [&](const TileState& state, std::uint32_t index) {
        const std::uint32_t place = std::uint32_t{state.column} << 16 | index / pair.shape.columns;
        best = max(best, static_cast<unsigned long long>(state.score) << 32 | ~place);
    });
    for (int distance = 16; distance > 0; distance /= 2)
        best = max(best, __shfl_xor_sync(kAllLanes, best, distance));
    const auto place = static_cast<std::uint32_t>(~best);
    return {static_cast<int>(best >> 32), place >> 16, place & 0xffff};
}

__device__ void claim_in_tile(const DevicePair& pair, TilePlace tile, const Claim& claim) {
    const std::uint32_t lane = lane_number();
    const Region letters = pair.letters_of(tile);
    TileState& state = pair.state(tile);
    const TileState::Claims before = state.claims;
    if (before == TileState::Claims::all) return;
    const bool covers = claim.covers(letters);
    if (!covers) {
        const std::uint32_t begin = max(claim.box.subject.begin, letters.subject.begin),
                            end = min(claim.box.subject.end, letters.subject.end);
        const std::uint32_t top = letters.query.begin + lane * kLaneRows;
        const auto rows_before = [&](std::uint32_t row) {
            return (1U << min(row - min(row, top), 0U + kLaneRows)) - 1;
        };
        std::uint32_t* words = pair.claims(tile) + lane;
#pragma unroll 2
        for (std::uint32_t word = 0; word < kTileSteps / kStepsPerWord; ++word) {
            std::uint32_t bits = before == TileState::Claims::none ? 0 : words[word * 32];
#pragma unroll
            for (std::uint32_t i = 0; i < kStepsPerWord; ++i) {
                const std::uint32_t column = letters.subject.begin + word * kStepsPerWord + i - lane;
                const bool is_inside = column >= begin && column < end;
                const Interval rows = claim.rows_at(is_inside ? column : begin);
                if (is_inside) bits |= (rows_before(rows.end) & ~rows_before(rows.begin)) << i * kLaneRows;
            }
            words[word * 32] = bits;
        }
    }
    __syncwarp();
    if (lane == 0) {
        state.claims = covers ? TileState::Claims::all : TileState::Claims::some;
        state.is_stale = true;
    }
}

__device__ void add_claim(const DevicePair& pair, const Claim& claim) {
    const std::uint32_t width = pair.shape.width;
    std::uint32_t turn = 0;
    for (std::uint32_t column = claim.box.subject.begin / width; column * width < claim.box.subject.end;
         ++column) {
        const Interval rows = claim.rows_within({column * width, (column + 1) * width});
        for (std::uint32_t row = rows.begin / kTileRows; row * kTileRows < rows.end; ++row)
            if (turn++ % warp_count() == warp_number()) claim_in_tile(pair, {row, column}, claim);
    }
}

__device__ Nesting nesting_of(const Region& box, const Region* earlier, std::uint32_t count) {
    Nesting nesting;
    for (std::uint32_t i = lane_number(); i < count; i += 32) nesting.count(earlier[i], box);
    for (int distance = 16; distance > 0; distance /= 2) {
        nesting.around_middle += __shfl_xor_sync(kAllLanes, nesting.around_middle, distance);
        nesting.around_all += __shfl_xor_sync(kAllLanes, nesting.around_all, distance);
    }
    return nesting;
}

// Returns its place in the output, or kNoAlignment if there is no room.
__device__ std::uint32_t store(const AlignLaunch& launch, const DevicePair& pair,
                               const FoundAlignment& found) {
    const std::uint32_t lane = lane_number(), words = kFoundWords + found.runs;
    const unsigned long long place =
        __shfl_sync(kAllLanes, lane == 0 ? atomicAdd(&launch.counters->output_words, 0ULL + words) : 0, 0);
    if (place + words > launch.output_capacity) return kNoAlignment;
    if (lane == 0) *reinterpret_cast<FoundAlignment*>(launch.output + place) = found;
    for (std::uint32_t i = lane; i < found.runs; i += 32)
        launch.output[place + kFoundWords + i] = pair.path()[found.runs - 1 - i];
    return place;
}

// What the first warp tells the others of an alignment.
struct Verdict {
    enum class Kind { returned, hidden, fails_mask, has_no_room };

    Kind kind;
    std::uint32_t place;  // In the output.
    std::uint32_t reach;
    std::uint32_t first_row, end_row, first_column, end_column;  // A Region could not be shared.
};

__device__ Verdict trace_and_judge(const AlignLaunch& launch, const DevicePair& pair, End end,
                                   TaskResult so_far, WarpMemory& memory) {
    const auto [box, runs, masked_score] = Walker(pair, memory, end.score).walk(end.tile_row, end.column);
    if (pair.task.has_mask && masked_score < pair.task.min_score) return {Verdict::Kind::fails_mask};
    __syncwarp();
    const Nesting nesting = nesting_of(box, pair.boxes(), so_far.alignments);
    Verdict verdict{Verdict::Kind::hidden, kNoAlignment,  claim_reach(pair.task.alphabet, box, nesting),
                    box.query.begin,       box.query.end, box.subject.begin,
                    box.subject.end};
    if (is_hidden(pair.task.alphabet, nesting)) return verdict;
    if (so_far.alignments < pair.shape.most_alignments()) {
        if (lane_number() == 0) pair.boxes()[so_far.alignments] = box;
        verdict.place = store(launch, pair, {so_far.last_alignment, runs, end.score, box});
    }
    verdict.kind = verdict.place != kNoAlignment ? Verdict::Kind::returned : Verdict::Kind::has_no_room;
    return verdict;
}

__device__ TaskResult align_pair(const AlignLaunch& launch, const AlignTask& task, WarpMemory& memory) {
    constexpr TaskResult kForHost{kNoAlignment, 0, true};
    __shared__ Verdict shared_verdict;
    if (task.is_for_host) return kForHost;
    DevicePair pair(launch, task);
    for_each_state(pair, threadIdx.x, blockDim.x, [](TileState& state, std::uint32_t) {
        state = {0, 0, true, TileState::Claims::none};
    });
    const Region everything{{0, task.query_length}, {0, task.subject_length}};
    Region changed = everything;
    TaskResult result{kNoAlignment, 0, false};
    for (bool is_fresh = true;; is_fresh = false) {
        update(pair, changed, is_fresh, memory);
        const End end = best_end(pair);
        if (end.score < task.min_score) return result;
        if (pair.uses_masked_scores) return kForHost;
        if (warp_number() == 0) {
            const Verdict verdict = trace_and_judge(launch, pair, end, result, memory);
            if (lane_number() == 0) shared_verdict = verdict;
        }
        __syncthreads();
        const Verdict verdict = shared_verdict;
        if (verdict.kind == Verdict::Kind::has_no_room) return kForHost;
        if (verdict.kind == Verdict::Kind::fails_mask) {
            pair.uses_masked_scores = true;
            for_each_state(pair, threadIdx.x, blockDim.x,
                           [](TileState& state, std::uint32_t) { state.is_stale = true; });
            changed = everything;
            continue;
        }
        changed = {{verdict.first_row, verdict.end_row}, {verdict.first_column, verdict.end_column}};
        if (verdict.kind == Verdict::Kind::returned) {
            result.last_alignment = verdict.place;
            if (++result.alignments == task.max_alignments ||
                hides_all(task.alphabet, changed, task.query_length, task.subject_length))
                return result;
        }
        add_claim(pair, {changed, verdict.reach, pair.path_rows() + changed.subject.begin});
    }
}

__device__ unsigned long long nanoseconds() {
    unsigned long long now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

__global__ void __launch_bounds__(32 * kMostTeamWarps, 2)
    align_pairs(const __grid_constant__ AlignLaunch launch) {
    extern __shared__ uint4 all_warps[];
    __shared__ std::uint32_t next;
    WarpMemory& memory = reinterpret_cast<WarpMemory*>(all_warps)[warp_number()];
    if (threadIdx.x == 0) atomicMin(&launch.counters->began, nanoseconds());
    for (std::uint32_t index = blockIdx.x; index < launch.task_count;) {
        const TaskResult result = align_pair(launch, launch.tasks[index], memory);
        __syncthreads();
        if (threadIdx.x == 0) {
            launch.results[index] = result;
            next = gridDim.x + atomicAdd(launch.next_task, 1U);
        }
        __syncthreads();
        index = next;
    }
    if (threadIdx.x == 0) atomicMax(&launch.counters->ended, nanoseconds());
}

}  // namespace

cudaError_t prepare_aligner(AlignLimits& limits) {
    constexpr int kStaticBytes = 64;
    int device = 0, most_bytes = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&most_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
    const int most_warps = std::min<int>((most_bytes - kStaticBytes) / sizeof(WarpMemory), kMostTeamWarps);
    cudaFuncSetAttribute(align_pairs, cudaFuncAttributeMaxDynamicSharedMemorySize,
                         most_warps * sizeof(WarpMemory));
    for (int size = 0; size < kTeamSizes; ++size) {
        auto& [warps, blocks] = limits[size];
        warps = std::min(kTeamWarps[size], most_warps);
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, align_pairs, 32 * warps,
                                                      warps * sizeof(WarpMemory));
    }
    return cudaGetLastError();
}

void align_async(const AlignLaunch& launch, int blocks, int warps, cudaStream_t stream) {
    align_pairs<<<blocks, 32 * warps, warps * sizeof(WarpMemory), stream>>>(launch);
}

}  // namespace strandline::gpu
