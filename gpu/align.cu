// A block aligns one pair at a time. It keeps the borders of all tiles, so that after each alignment it
// computes only the tiles that the claim changes. Its warps share the tiles of an antidiagonal.
#include "align/claims.hpp"
#include "align_trace.cuh"

namespace strandline::gpu {
namespace {

constexpr int kMostTeamWarps = 8;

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
            bottom_differs |= replace(pair.bottom_border(tile)[i], memory.edge[i], is_fresh);
    if (tile.column + 1 < pair.shape.columns) {
#pragma unroll
        for (std::uint32_t r = 0; r < kLaneRows; ++r)
            right_differs |= replace(pair.right_border(tile)[r * 32 + lane], {cells.h[r], cells.e[r]}, is_fresh);
    }
    bottom_differs = __any_sync(kAllLanes, bottom_differs);
    right_differs = __any_sync(kAllLanes, right_differs);

    int best = cells.best, column = cells.best_step - lane;
    for (int distance = 16; distance > 0; distance /= 2) {
        const int other = __shfl_xor_sync(kAllLanes, best, distance), its = __shfl_xor_sync(kAllLanes, column, distance);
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
    for (std::uint32_t wave = first.row + first.column, last_wave = last.row + last.column; wave <= last_wave; ++wave) {
        const std::uint32_t top = max(first.row, wave - min(wave, pair.shape.columns - 1));
        const std::uint32_t end = min(pair.shape.rows, wave - first.column + 1);
        bool spreads = false;
        for (std::uint32_t row = top + warp_number(); row < end; row += warp_count())
            if (pair.state({row, wave - row}).is_stale) spreads |= update_tile(pair, {row, wave - row}, is_fresh, memory);
        if (__syncthreads_or(spreads)) last_wave = max(last_wave, wave + 2);
    }
}

template <class Visit>
__device__ void for_each_state(const DevicePair& pair, std::uint32_t first, std::uint32_t stride, Visit visit) {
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
    for (int distance = 16; distance > 0; distance /= 2) best = max(best, __shfl_xor_sync(kAllLanes, best, distance));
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
    std::uint32_t* words = pair.claims(tile) + lane;
    if (!covers) {
        const std::uint32_t begin = max(claim.columns.begin, letters.subject.begin),
                            end = min(claim.columns.end, letters.subject.end);
        const bool is_first = before == TileState::Claims::none;
        const std::uint32_t top = letters.query.begin + lane * kLaneRows;
        const auto rows_before = [&](std::uint32_t row) { return (1U << min(row - min(row, top), kLaneRows)) - 1; };
        const std::uint32_t end_step = is_first ? kTileSteps : end - letters.subject.begin + 31;
        for (std::uint32_t word = is_first ? 0 : (begin - letters.subject.begin) / kStepsPerWord;
             word * kStepsPerWord < end_step; ++word) {
            std::uint32_t bits = 0;
#pragma unroll
            for (std::uint32_t i = 0; i < kStepsPerWord; ++i) {
                const std::uint32_t column = letters.subject.begin + word * kStepsPerWord + i - lane;
                if (column < begin || column >= end) continue;
                const Interval rows = claim.rows_at(column);
                bits |= (rows_before(rows.end) & ~rows_before(rows.begin)) << i * kLaneRows;
            }
            if (is_first)
                words[word * 32] = bits;
            else if (bits != 0)
                atomicOr(words + word * 32, bits);  // Unlike a load, it is not waited for.
        }
    }
    __syncwarp();
    if (lane == 0) {
        state.claims = covers ? TileState::Claims::all : TileState::Claims::some;
        state.is_stale = true;
    }
    __syncwarp();
}

// A row of tiles is always left to the same warp.
__device__ void add_claim(const DevicePair& pair, const Claim& claim) {
    const std::uint32_t width = pair.shape.width;
    for (std::uint32_t column = claim.columns.begin / width; column * width < claim.columns.end; ++column) {
        const Interval rows = claim.rows_within({column * width, (column + 1) * width});
        for (std::uint32_t row = rows.begin / kTileRows; row * kTileRows < rows.end; ++row)
            if (row % warp_count() == warp_number()) claim_in_tile(pair, {row, column}, claim);
    }
}

__device__ const FoundAlignment& found_at(const AlignLaunch& launch, std::uint32_t place) {
    return *reinterpret_cast<const FoundAlignment*>(launch.output + place);
}

// False if nothing is left.
__device__ bool add_claims(const AlignLaunch& launch, const DevicePair& pair, std::uint32_t place) {
    const FoundAlignment found = found_at(launch, place);
    std::uint32_t reach = claim_reach(pair.task.alphabet, found.box, 0);
    if (reach < found.box.query.size()) {
        std::uint32_t depth = 0;
        for (std::uint32_t other = found.previous; other != kNoAlignment; other = found_at(launch, other).previous)
            depth += holds_middle(found_at(launch, other).box, found.box);
        reach = claim_reach(pair.task.alphabet, found.box, depth);
    }
    if (reach >= found.box.query.size() && found.box.query.size() == pair.task.query_length &&
        found.box.subject.size() == pair.task.subject_length)
        return false;
    for_each_claim(
        found.box, reach, found.runs, [&](std::uint32_t i) { return unpacked_run(launch.output[place + kFoundWords + i]); },
        [&](const Claim& claim) { add_claim(pair, claim); });
    return true;
}

// What the first warp tells the others of an alignment.
struct Verdict {
    bool fails_mask;
    std::uint32_t place;  // In the output; kNoAlignment if there is no room.
};

__device__ Verdict trace_and_store(const AlignLaunch& launch, const DevicePair& pair, End end, std::uint32_t previous,
                                   WarpMemory& memory) {
    const TracedAlignment traced = Walker(pair, memory, end.score).walk(end.tile_row, end.column);
    if (pair.task.has_mask && traced.masked_score < pair.task.min_score) return {true, kNoAlignment};
    const std::uint32_t lane = lane_number(), words = kFoundWords + traced.runs;
    const unsigned long long place =
        __shfl_sync(kAllLanes, lane == 0 ? atomicAdd(launch.output_words, 0ULL + words) : 0, 0);
    if (place + words > launch.output_capacity) return {false, kNoAlignment};
    if (lane == 0) *reinterpret_cast<FoundAlignment*>(launch.output + place) = {previous, traced.runs, end.score, traced.box};
    __syncwarp();
    for (std::uint32_t i = lane; i < traced.runs; i += 32)
        launch.output[place + kFoundWords + i] = pair.path()[traced.runs - 1 - i];
    return {false, static_cast<std::uint32_t>(place)};
}

__device__ TaskResult align_pair(const AlignLaunch& launch, const AlignTask& task, WarpMemory& memory) {
    __shared__ Verdict shared_verdict;
    TaskResult result{kNoAlignment, 0, task.is_for_host};
    if (task.is_for_host) return result;
    DevicePair pair(launch, task);
    for_each_state(pair, threadIdx.x, blockDim.x,
                   [](TileState& state, std::uint32_t) { state = {0, 0, true, TileState::Claims::none}; });
    const Region everything{{0, task.query_length}, {0, task.subject_length}};
    Region changed = everything;
    for (bool is_fresh = true;; is_fresh = false) {
        update(pair, changed, is_fresh, memory);
        const End end = best_end(pair);
        if (end.score < task.min_score) return result;
        if (pair.uses_masked_scores || result.alignments == kMaxPairAlignments) return {kNoAlignment, 0, true};
        if (warp_number() == 0) {
            const Verdict verdict = trace_and_store(launch, pair, end, result.last_alignment, memory);
            if (lane_number() == 0) shared_verdict = verdict;
        }
        __syncthreads();
        const Verdict verdict = shared_verdict;
        if (verdict.fails_mask) {
            pair.uses_masked_scores = true;
            for_each_state(pair, threadIdx.x, blockDim.x, [](TileState& state, std::uint32_t) { state.is_stale = true; });
            changed = everything;
            continue;
        }
        if (verdict.place == kNoAlignment) return {kNoAlignment, 0, true};
        result.last_alignment = verdict.place;
        if (++result.alignments == task.max_alignments || !add_claims(launch, pair, verdict.place)) return result;
        changed = found_at(launch, verdict.place).box;
    }
}

__global__ void __launch_bounds__(32 * kMostTeamWarps, 2) align_pairs(const __grid_constant__ AlignLaunch launch) {
    extern __shared__ uint4 all_warps[];
    __shared__ std::uint32_t next;
    WarpMemory& memory = reinterpret_cast<WarpMemory*>(all_warps)[warp_number()];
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
}

}  // namespace

cudaError_t prepare_aligner(AlignLimits& limits) {
    constexpr int kStaticBytes = 64;
    int device = 0, most_bytes = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&most_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
    limits.team_warps = std::min<int>((most_bytes - kStaticBytes) / sizeof(WarpMemory), kMostTeamWarps);
    if (getenv("TEAM")) limits.team_warps = atoi(getenv("TEAM"));
    const std::size_t team_bytes = limits.team_warps * sizeof(WarpMemory);
    cudaFuncSetAttribute(align_pairs, cudaFuncAttributeMaxDynamicSharedMemorySize, team_bytes);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&limits.lone_warps, align_pairs, 32, sizeof(WarpMemory));
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&limits.team_blocks, align_pairs, 32 * limits.team_warps, team_bytes);
    return cudaGetLastError();
}

void align_async(const AlignLaunch& launch, int blocks, int warps, cudaStream_t stream) {
    align_pairs<<<blocks, 32 * warps, warps * sizeof(WarpMemory), stream>>>(launch);
}

}  // namespace strandline::gpu
