// From the scan's flags to candidates: each pair or region once, and exact scores for whole pairs.
#include "gpu/kernels.hpp"
#include "gpu/key_set.cuh"
#include "gpu/pair_score.cuh"
#include "gpu/segments.cuh"
#include "scan/scanner.hpp"

namespace strandline::gpu {
namespace {

constexpr int kThreads = 32 * kRescoreWarpsPerBlock;
constexpr int kColumns = 16;  // Subject letters in one lane's registers.

// The set has twice the places that can be filled, so probing ends.
__device__ bool is_new(const PoolView& pool, unsigned long long key) {
    return KeySet{pool.seen, 2 * pool.capacity}.insert(key, [] { return false; });
}

// The columns of a span, for any lane: the last lags behind the first.
__device__ Interval columns_of(std::uint32_t span, Interval window) {
    const std::uint32_t begin = span == 0 ? 0 : span * kSpanColumns - 2 * kLanes;
    return {window.begin + min(begin, window.size()),
            window.begin + min((span + 1) * kSpanColumns, window.size())};
}

__global__ void collect(const RescoreLaunch launch) {
    const PoolView& pool = launch.pool;
    const unsigned long long count = pool.counters->flags;
    if (count > pool.capacity) return;
    for (std::uint32_t i = blockIdx.x * kThreads + threadIdx.x; i < count; i += gridDim.x * kThreads) {
        const Flag flag = pool.flags[i];
        const Strip strip = launch.tape.strips[flag.strip];
        const Segment segment = find_segment(launch.chunk.stored, flag.segment);
        if (strip.is_whole && launch.chunk.shapes[flag.segment].is_whole) {
            if (is_new(pool, 1ULL * strip.strand << 32 | (segment.subject * 8 + segment.frame + 3)))
                pool.pairs[atomicAdd(&pool.counters->pairs, 1U)] = {strip.strand, flag.segment};
            continue;
        }
        const Interval columns = columns_of(flag.span, segment.window);
        if (!columns.empty() &&
            is_new(pool, (1ULL << 31 | strip.leader << 7 | flag.span) << 32 | flag.segment))
            pool.found[atomicAdd(&pool.counters->found, 1U)] = {
                strip.strand, segment.subject, segment.frame, kUnknownScore, {strip.rows, columns}};
    }
}

// One column more than there are letters keeps the rows in different banks.
using SharedMatrix = int[kMaxLetters][kMaxLetters + 1];

__device__ Letter letter_of(const Segment& subject, std::uint32_t position, const RescoreLaunch& launch) {
    return position < subject.length_of_frame() ? subject.letter(launch.chunk.stored, position) : kOutside;
}

// The query's letters are the rows.
struct MatrixScorer {
    __device__ explicit MatrixScorer(const RescoreLaunch& of_launch) : launch(of_launch) {
        __shared__ SharedMatrix matrix;
        for (int i = threadIdx.x; i < kMaxLetters * (kMaxLetters + 1); i += kThreads) {
            const int row = i / (kMaxLetters + 1), column = i % (kMaxLetters + 1);
            matrix[row][column] = column < kMaxLetters ? launch.matrix[row][column] : 0;
        }
        __syncthreads();
        table = &matrix[0][0];
    }

    __device__ int score(StrandLetters query, const Segment& subject, uint2* border) const {
        const auto row_at = [&](std::uint32_t i) -> std::uint32_t {
            return (i < query.size() ? launch.tape.letters[query.begin + i] : kOutside) *
                   (sizeof(SharedMatrix) / kMaxLetters);
        };
        const auto column_at = [&](std::uint32_t j) -> std::uint32_t {
            return letter_of(subject, j, launch) * sizeof(int);
        };
        return score_in_team({32, query.size(), subject.length_of_frame()},
                             table_scores<kColumns>(table, row_at, column_at), launch.gaps, border);
    }

    const RescoreLaunch& launch;
    const int* table;
};

// The query's positions are the columns, so that one read gives a lane its scores against a subject letter.
struct PositionScorer {
    struct Scores {
        static constexpr int kColumns = kScoreRun;
        struct alignas(kScoreRun) Row {
            int words[kScoreRun / 4];
        };

        __device__ void take_columns(std::uint32_t first) {
            run = launch.by_position.scores + (first < query.size() ? query.begin + first : 0);
        }
        __device__ Row fetch(std::uint32_t row) const {
            return *reinterpret_cast<const Row*>(run + letter_of(subject, row, launch) *
                                                           launch.by_position.letter_step);
        }
        // The dot product picks the column's byte.
        __device__ int add(int sum, const Row& row, int j) const {
            return __dp4a(row.words[j / 4], 1 << 8 * (j % 4), sum);
        }

        const RescoreLaunch& launch;
        StrandLetters query;
        const Segment& subject;
        const std::int8_t* run;
    };

    __device__ int score(StrandLetters query, const Segment& subject, uint2* border) const {
        return score_in_team({32, subject.length_of_frame(), query.size()}, Scores{launch, query, subject},
                             launch.gaps, border);
    }

    const RescoreLaunch& launch;
};

// Warps take whole pairs from a counter.
template <class Scorer>
__global__ void __launch_bounds__(kThreads, kRescoreBlocksPerProcessor)
    score_pairs(const __grid_constant__ RescoreLaunch launch) {
    const Scorer scorer{launch};
    Counters& counters = *launch.pool.counters;
    const int lane = threadIdx.x % 32;
    uint2* border = launch.borders.data + (blockIdx.x * kThreads + threadIdx.x) / 32 * launch.borders.stride;
    for (;;) {
        const std::uint32_t index = __shfl_sync(~0U, lane == 0 ? atomicAdd(&counters.next_pair, 1U) : 0, 0);
        if (index >= counters.pairs) return;
        const WholePair pair = launch.pool.pairs[index];
        const StrandLetters query = launch.tape.strands[pair.strand];
        const Segment subject = find_segment(launch.chunk.stored, pair.segment);
        const int best = scorer.score(query, subject, border);
        if (lane != 0) continue;
        atomicAdd(&counters.rescored_cells, 1ULL * query.size() * subject.length_of_frame());
        if (best >= launch.tape.thresholds[pair.strand])
            launch.pool.found[atomicAdd(&counters.found, 1U)] = {
                pair.strand, subject.subject, subject.frame, best, {}};
    }
}

}  // namespace

void rescore_async(const RescoreLaunch& launch, int blocks, cudaStream_t stream) {
    constexpr int kCollectBlocks = 512;
    KeySet{launch.pool.seen, 2 * launch.pool.capacity}.clear_async(stream);
    collect<<<kCollectBlocks, kThreads, 0, stream>>>(launch);
    const auto kernel = launch.matrix != nullptr ? score_pairs<MatrixScorer> : score_pairs<PositionScorer>;
    kernel<<<blocks, kThreads, 0, stream>>>(launch);
}

}  // namespace strandline::gpu
