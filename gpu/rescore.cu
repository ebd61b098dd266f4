// From the scan's flags to candidates: each pair or region once, and exact scores for whole pairs.
#include "gpu/kernels.hpp"
#include "gpu/segments.cuh"
#include "scan/scanner.hpp"

namespace strandline::gpu {
namespace {

constexpr int kThreads = 32 * kRescoreWarpsPerBlock;
constexpr unsigned long long kEmptyKey = ~0ULL;
constexpr int kColumns = 16;  // Subject letters in one lane's registers.

// The set has twice the places that can be filled, so probing ends.
__device__ bool is_new(const PoolView& pool, unsigned long long key) {
    const std::uint32_t places = 2 * pool.capacity;
    for (std::uint32_t place = __umulhi((key * 0x9e37'79b9'7f4a'7c15ULL) >> 32, places);;
         place = place + 1 == places ? 0 : place + 1) {
        const unsigned long long before = atomicCAS(pool.seen + place, kEmptyKey, key);
        if (before == kEmptyKey || before == key) return before == kEmptyKey;
    }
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
        const Segment segment = find_segment(launch.chunk, flag.segment);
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

// One more column than there are letters, for the padding after the subject's end.
using SharedMatrix = int[kMaxLetters][kMaxLetters + 1];

// The lane's best H in 32 * kColumns subject letters from `first_column` on, over the whole query:
//   E(i,j) = max(E(i-1,j) - extend, H(i-1,j) - first)
//   F(i,j) = max(F(i,j-1) - extend, H(i,j-1) - first)
//   H(i,j) = max(0, H(i-1,j-1) + s, E(i,j), F(i,j))
// Lane t lags t rows behind lane 0. `border` carries H and F of each row from one pass to the next.
__device__ int score_columns(const RescoreLaunch& launch, const SharedMatrix& matrix, const Segment& subject,
                             std::uint32_t first_column, StrandLetters query, uint2* border) {
    const int lane = threadIdx.x % 32, rows = query.size();
    const int first = -launch.gaps.first(), extend = -launch.gaps.extend;
    const std::uint32_t length = subject.length_of_frame();
    const bool reads = lane == 0 && first_column > 0,
               writes = lane == 31 && first_column + 32 * kColumns < length;
    int letters[kColumns], h[kColumns] = {}, e[kColumns] = {}, corner = 0, best = 0;
#pragma unroll
    for (int j = 0; j < kColumns; ++j) {
        const std::uint32_t column = first_column + lane * kColumns + j;
        letters[j] = column < length ? subject.letter(launch.chunk, column) : kMaxLetters;
    }
    const Letter* query_letters = launch.tape.letters + query.begin;
    const int lanes_used = min(32U, (length - first_column + kColumns - 1) / kColumns);
    uint2 left = reads ? border[0] : uint2{};
    // Outside the query a lane runs on a row of zeros, which changes no maximum.
    const auto letter_of = [&](int row) {
        return row >= 0 && row < rows ? query_letters[row] : kMaxLetters - 1;
    };
    int next_letter = letter_of(-lane);
    for (int row = -lane; row < rows + lanes_used - 1 - lane; ++row) {
        const uint2 ahead = reads && row + 1 < rows ? border[row + 1] : uint2{};
        const int* scores = matrix[next_letter];
        next_letter = letter_of(row + 1);
        int diagonal = corner + scores[letters[0]], f = left.y;
        corner = left.x;
#pragma unroll
        for (int j = 0; j < kColumns; ++j) {
            const int cell = __vimax3_s32_relu(diagonal, e[j], f), opened = cell + first;
            if (j + 1 < kColumns) diagonal = h[j] + scores[letters[j + 1]];
            h[j] = cell;
            best = max(best, cell);
            e[j] = __viaddmax_s32(e[j], extend, opened);
            f = __viaddmax_s32(f, extend, opened);
        }
        if (writes && row >= 0) border[row] = make_uint2(h[kColumns - 1], f);
        left = make_uint2(__shfl_up_sync(~0U, h[kColumns - 1], 1), __shfl_up_sync(~0U, f, 1));
        if (lane == 0) left = ahead;
    }
    __syncwarp();
    return best;
}

// Warps take whole pairs from a counter.
__global__ void __launch_bounds__(kThreads, kRescoreBlocksPerProcessor)
    score_pairs(const __grid_constant__ RescoreLaunch launch) {
    __shared__ SharedMatrix matrix;
    for (int i = threadIdx.x; i < kMaxLetters * (kMaxLetters + 1); i += kThreads) {
        const int row = i / (kMaxLetters + 1), column = i % (kMaxLetters + 1);
        matrix[row][column] = column < kMaxLetters ? launch.matrix[row][column] : -kMaxLetterScore;
    }
    __syncthreads();
    Counters& counters = *launch.pool.counters;
    const int lane = threadIdx.x % 32;
    uint2* border = launch.borders.data + (blockIdx.x * kThreads + threadIdx.x) / 32 * launch.borders.stride;
    for (;;) {
        const std::uint32_t index = __shfl_sync(~0U, lane == 0 ? atomicAdd(&counters.next_pair, 1U) : 0, 0);
        if (index >= counters.pairs) return;
        const WholePair pair = launch.pool.pairs[index];
        const StrandLetters query = launch.tape.strands[pair.strand];
        const Segment subject = find_segment(launch.chunk, pair.segment);
        int best = 0;
        for (std::uint32_t column = 0; column < subject.length_of_frame(); column += 32 * kColumns)
            best = max(best, score_columns(launch, matrix, subject, column, query, border));
        for (int distance = 16; distance > 0; distance /= 2)
            best = max(best, __shfl_xor_sync(~0U, best, distance));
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
    cudaMemsetAsync(launch.pool.seen, 0xff, 2 * sizeof kEmptyKey * launch.pool.capacity, stream);
    collect<<<kCollectBlocks, kThreads, 0, stream>>>(launch);
    score_pairs<<<blocks, kThreads, 0, stream>>>(launch);
}

}  // namespace strandline::gpu
