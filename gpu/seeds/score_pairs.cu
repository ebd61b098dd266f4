// Exact scores for a great many pairs. They are sorted by shape, so that a warp can score several side by
// side.
#include <cub/device/device_radix_sort.cuh>

#include "gpu/pair_score.cuh"
#include "gpu/resources.hpp"
#include "gpu/seeds/kernels.hpp"

namespace strandline::gpu {
namespace {

constexpr int kThreads = 32 * kScoringWarpsPerBlock;
constexpr int kColumns = 25;  // Two lanes hold a frame of a read of 150 bases.

__device__ constexpr int lanes_of(int team_size) { return team_size == 0 ? 32 : 16 >> team_size; }

// How a pair is scored.
struct PairPlan {
    int team_size;
    bool query_in_columns;
    std::uint32_t rows, passes;
};

// The plan that takes the fewest steps of all lanes together. A large pair gets a whole warp, so that it does
// not run on alone.
__device__ PairPlan plan_for(std::uint32_t query, std::uint32_t subject, std::size_t border_cells) {
    constexpr std::uint32_t kLargePair = 1 << 21, kStepsToStartPass = 8;
    PairPlan best{};
    std::uint64_t fewest = ~std::uint64_t{0};
    for (int size = 0; size < (query * subject > kLargePair ? 1 : kTeamSizes); ++size) {
        const std::uint32_t lanes = lanes_of(size);
        for (const bool query_in_columns : {false, true}) {
            const std::uint32_t rows = query_in_columns ? subject : query,
                                columns = query_in_columns ? query : subject;
            const std::uint32_t passes = (columns - 1) / (lanes * kColumns) + 1;
            // The narrowest would spend their time on the border. The others may share a warp with one that
            // needs it.
            if (size == kTeamSizes - 1 ? passes > 1 : rows * (32 / lanes) > border_cells) continue;
            const std::uint64_t steps =
                std::uint64_t{passes} * (8 * lanes + (passes > 1)) * (rows + lanes + kStepsToStartPass);
            if (steps >= fewest) continue;
            fewest = steps;
            best = {size, query_in_columns, rows, passes};
        }
    }
    return best;
}

struct ScoringLaunch {
    ChunkSides sides;
    Interval pairs;
    GapCosts gaps;
    Borders borders;

    __device__ PairPlan plan_of(SegmentPair pair) const {
        return plan_for(sides.queries.text.segments[pair.query].length,
                        sides.subjects.segments[pair.subject].length, borders.stride);
    }
};

// Keys ascend with the team's size, as kTeamSizes counts, and then from long work to short.
__global__ void __launch_bounds__(kThreads) make_sort_keys(const __grid_constant__ ScoringLaunch launch) {
    const PairPool& pool = launch.sides.pool;
    const std::uint32_t i = blockIdx.x * kThreads + threadIdx.x;
    int team_size = kTeamSizes;
    if (i < launch.pairs.size()) {
        const PairPlan plan = launch.plan_of(pool.pairs[launch.pairs.begin + i]);
        team_size = plan.team_size;
        // A float's exponent and first bits: 32 steps for each doubling.
        const std::uint32_t rows =
            (__float_as_uint(static_cast<float>(plan.rows)) - __float_as_uint(1)) >> 18;
        pool.sort_keys[0][i] = team_size << 14 | (31 - min(plan.passes, 31U)) << 9 | (511 - rows);
        pool.order[0][i] = launch.pairs.begin + i;
    }
    for (int size = 0; size < kTeamSizes; ++size)
        if (const int count = __syncthreads_count(team_size == size); threadIdx.x == 0 && count > 0)
            atomicAdd(&pool.counters[0].scoring.pairs_by_team[size], count);
}

// Each lane has a copy of the matrix in a bank of its own: [query letter][subject letter / 2][lane][2].
constexpr int kTableLetters = kOutside + 1;
constexpr std::uint32_t kBankRowBytes = 32 * 4, kTableRowBytes = kTableLetters / 2 * kBankRowBytes;
constexpr int kTableBytes = kTableLetters * kTableRowBytes;
static_assert(kTableLetters % 2 == 0 && kMaxLetterScore < 1 << 15);

// One side of a pair, as offsets into that table.
struct Side {
    const Letter* letters;
    std::uint32_t length;
    std::uint32_t step, odd_step_back;

    __device__ std::uint32_t operator()(std::uint32_t position) const {
        const std::uint32_t letter =
            position < length ? letters[position] & protein_seeds::kLetterBits : kOutside;
        return letter * step - letter % 2 * odd_step_back;
    }
};

__device__ std::uint32_t warp_max(std::uint32_t value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value = max(value, __shfl_xor_sync(~0U, value, distance));
    return value;
}

// As many sorted pairs as a warp has teams for.
struct Task {
    Interval pairs;
    int lanes;
};

// It has no pairs past the last task.
__device__ Task task_at(std::uint32_t number, const unsigned (&pairs_by_team)[kTeamSizes]) {
    std::uint32_t begin = 0;
    for (int size = 0; size < kTeamSizes; ++size) {
        const std::uint32_t count = pairs_by_team[size], teams = 32 / lanes_of(size),
                            tasks = (count + teams - 1) / teams;
        if (number < tasks)
            return {{begin + number * teams, begin + min(count, (number + 1) * teams)}, lanes_of(size)};
        number -= tasks;
        begin += count;
    }
    return {};
}

// Warps take tasks from a counter.
__global__ void __launch_bounds__(kThreads, kScoringBlocksPerProcessor)
    score_sorted_pairs(const __grid_constant__ ScoringLaunch launch, const std::uint32_t* order) {
    extern __shared__ std::int16_t table[];
    const auto& [queries, subjects, pool] = launch.sides;
    for (int i = threadIdx.x; i < kTableBytes / 2; i += kThreads)
        table[i] = queries.matrix[i / (kTableRowBytes / 2)][i % (kTableRowBytes / 2) / 64 * 2 + i % 2];
    __syncthreads();
    PairCounters& counters = pool.counters[0];
    const std::uint32_t lane = threadIdx.x % 32;
    uint2* const borders =
        launch.borders.data + (blockIdx.x * kThreads + threadIdx.x) / 32 * launch.borders.stride;
    unsigned long long cells = 0;
    for (;;) {
        const Task task =
            task_at(__shfl_sync(~0U, lane == 0 ? atomicAdd(&counters.scoring.next_task, 1U) : 0, 0),
                    counters.scoring.pairs_by_team);
        if (task.pairs.empty()) break;
        const std::uint32_t team = lane / task.lanes;
        // A team without a pair of its own repeats the last.
        SegmentPair pair = pool.pairs[order[min(task.pairs.begin + team, task.pairs.end - 1)]];
        const TextSegment query = queries.text.segments[pair.query],
                          subject = subjects.segments[pair.subject];
        const Side of_query{&queries.text.bytes[query.begin], query.length, kTableRowBytes, 0},
            of_subject{&subjects.bytes[subject.begin], subject.length, kBankRowBytes / 2,
                       kBankRowBytes / 2 - 2};
        const bool query_in_columns = launch.plan_of(pair).query_in_columns;
        const Side rows = query_in_columns ? of_subject : of_query,
                   columns = query_in_columns ? of_query : of_subject;
        const TeamShape shape{task.lanes, warp_max(rows.length), warp_max(columns.length)};
        pair.score = score_in_team(shape, table_scores<kColumns>(table + 2 * lane, rows, columns),
                                   launch.gaps, borders + team * shape.rows);
        if (lane % task.lanes != 0 || team >= task.pairs.size()) continue;
        cells += query.length * subject.length;
        if (pair.score >= queries.thresholds[pair.query]) pool.found[atomicAdd(&counters.found, 1U)] = pair;
    }
    if (cells > 0) atomicAdd(&counters.cells, cells);
}

void sort_async(std::byte* scratch, std::size_t& bytes, cub::DoubleBuffer<std::uint16_t>& keys,
                cub::DoubleBuffer<std::uint32_t>& order, std::uint32_t count, cudaStream_t stream) {
    check(cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, order, count, 0, 16, stream),
          "sort pairs on the GPU");
}

}  // namespace

std::size_t sort_scratch_bytes(std::uint32_t pairs) {
    cub::DoubleBuffer<std::uint16_t> keys;
    cub::DoubleBuffer<std::uint32_t> order;
    std::size_t bytes = 0;
    sort_async(nullptr, bytes, keys, order, pairs, nullptr);
    return bytes;
}

void score_pairs_async(const ChunkSides& sides, Interval pairs, GapCosts gaps, Borders borders, int blocks,
                       cudaStream_t stream) {
    if (pairs.empty()) return;
    const ScoringLaunch launch{sides, pairs, gaps, borders};
    const PairPool& pool = sides.pool;
    cudaMemsetAsync(&pool.counters.data()->scoring, 0, sizeof(PairCounters::Scoring), stream);
    make_sort_keys<<<(pairs.size() + kThreads - 1) / kThreads, kThreads, 0, stream>>>(launch);
    cub::DoubleBuffer keys(pool.sort_keys[0].data(), pool.sort_keys[1].data());
    cub::DoubleBuffer order(pool.order[0].data(), pool.order[1].data());
    std::size_t scratch_bytes = pool.scratch.size();
    sort_async(pool.scratch.data(), scratch_bytes, keys, order, pairs.size(), stream);
    cudaFuncSetAttribute(score_sorted_pairs, cudaFuncAttributeMaxDynamicSharedMemorySize, kTableBytes);
    const std::uint32_t useful = (pairs.size() + kScoringWarpsPerBlock - 1) / kScoringWarpsPerBlock;
    score_sorted_pairs<<<std::min<std::uint32_t>(blocks, useful), kThreads, kTableBytes, stream>>>(
        launch, order.Current());
}

}  // namespace strandline::gpu
