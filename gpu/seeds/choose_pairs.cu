// Runs the subjects past the index of the queries, and collects the pairs that the rules choose.
#include "gpu/key_set.cuh"
#include "gpu/seeds/keys.cuh"

namespace strandline::gpu {
namespace {

using namespace protein_seeds;

constexpr int kWarps = kSeedThreads / 32;

struct SeedHit {
    std::uint32_t query, subject;  // Places in the texts.
};

__host__ __device__ KeySet seen_pairs(const PairPool& pool) { return {pool.seen.data(), 2 * pool.capacity}; }

__device__ unsigned long long key_of(SegmentPair pair) { return 1ULL * pair.query << 32 | pair.subject; }

__device__ bool has_overflowed(const PairPool& pool) {
    return cuda::atomic_ref<unsigned, cuda::thread_scope_device>(pool.counters[0].pairs)
               .load(cuda::memory_order_relaxed) > pool.capacity;
}

__device__ void add_once(const PairPool& pool, SegmentPair pair) {
    if (!seen_pairs(pool).insert(key_of(pair), [&] { return has_overflowed(pool); })) return;
    if (const unsigned place = atomicAdd(&pool.counters[0].pairs, 1U); place < pool.capacity)
        pool.pairs[place] = pair;
}

__device__ int agreeing_groups(const ChunkSides& sides, SeedHit hit) {
    constexpr int kWords = kCompared / 8;
    const Window<kWords> query(sides.queries.text.groups.data(), hit.query - kComparedBefore),
        subject(sides.subjects.groups.data(), hit.subject - kComparedBefore);
    // Each half byte of the sum counts its letters that differ.
    std::uint32_t sum = 0;
#pragma unroll
    for (int i = 0; i < kWords; ++i) {
        std::uint32_t differs = query.words[i] ^ subject.words[i];
        differs |= differs >> 1;
        sum += (differs | differs >> 2) & 0x1111'1111U;
    }
    return kCompared - static_cast<int>(((sum + (sum >> 4)) & 0x0f0f'0f0fU) * 0x0101'0101U >> 24);
}

struct SharedTables {
    SharedCodes codes;
    std::int8_t scores[kMaxLetters][kMaxLetters + 4];  // Rows begin in different banks.
    SeedHit queues[kWarps][64];
};

__device__ int best_stretch(const ChunkSides& sides, const SharedTables& tables, SeedHit hit) {
    const Window<kScored / 4> query(sides.queries.text.bytes.data(), 2 * (hit.query - kScoredBefore)),
        subject(sides.subjects.bytes.data(), 2 * (hit.subject - kScoredBefore));
    int score = 0, best = 0;
#pragma unroll
    for (int word = 0; word < kScored / 4; ++word) {
        const std::uint32_t rows = query.words[word] & kLetterBits * 0x0101'0101U,
                            columns = subject.words[word];
#pragma unroll
        for (int shift = 0; shift < 32; shift += 8) {
            score = max(0, score + tables.scores[rows >> shift & 255][columns >> shift & 255]);
            best = max(best, score);
        }
    }
    return best;
}

// For a hit that has passed the second test, and shares a bucket.
__device__ void judge(const ChunkSides& sides, const SeedRules& rules, const SharedTables& tables,
                      SeedHit hit) {
    const TextView &queries = sides.queries.text, &subjects = sides.subjects;
    const int score = best_stretch(sides, tables, hit);
    if (score < rules.floor_score) return;
    const SegmentPair pair{queries.owners[hit.query / kTextBlock], subjects.owners[hit.subject / kTextBlock],
                           0};
    if (score <
            rules.least_score(queries.segments[pair.query].length, subjects.segments[pair.subject].length) ||
        seen_pairs(sides.pool).surely_holds(key_of(pair)))
        return;
    if (sides.queries.index.bucket_bits == rules.key_bits ||
        tables.codes.key_at(rules, blockIdx.y, queries, hit.query) ==
            tables.codes.key_at(rules, blockIdx.y, subjects, hit.subject))
        add_once(sides.pool, pair);
}

// blockIdx.y is the shape. A warp looks up 32 seeds and shares their hits out evenly among its lanes. Those
// that pass the second test queue up until there is one for every lane.
__global__ void __launch_bounds__(kSeedThreads)
    choose_pairs(const __grid_constant__ ChunkSides sides, const __grid_constant__ SeedRules rules,
                 Interval places) {
    __shared__ SharedTables tables;
    for (int i = threadIdx.x; i < kMaxLetters * kMaxLetters; i += kSeedThreads)
        tables.scores[i / kMaxLetters][i % kMaxLetters] = rules.scores[i / kMaxLetters][i % kMaxLetters];
    tables.codes.load(rules);
    const IndexView& index = sides.queries.index;
    const std::uint32_t lane = threadIdx.x % 32;
    SeedHit* const queue = tables.queues[threadIdx.x / 32];
    std::uint32_t queued = 0;
    for (std::uint32_t first = places.begin + blockIdx.x * kSeedThreads + threadIdx.x - lane;
         first < places.end; first += gridDim.x * kSeedThreads) {
        const std::uint32_t key = tables.codes.key_at(rules, blockIdx.y, sides.subjects, first + lane);
        const std::uint32_t* bucket = &index.starts[bucket_of(key, blockIdx.y, rules, index)];
        const std::uint32_t begin = bucket[0],
                            count = first + lane < places.end && is_sought(key, 0) ? bucket[1] - begin : 0;
        std::uint32_t up_to_here = count;
        for (std::uint32_t distance = 1; distance < 32; distance *= 2)
            if (const std::uint32_t before = __shfl_up_sync(~0U, up_to_here, distance); lane >= distance)
                up_to_here += before;
        const std::uint32_t total = __shfl_sync(~0U, up_to_here, 31), shift = begin - (up_to_here - count);
        // A flood of hits ends as soon as it is of no use.
        if (total > 1024 && __any_sync(~0U, has_overflowed(sides.pool))) return;
        for (std::uint32_t done = 0; done < total; done += 32) {
            const std::uint32_t number = done + lane;
            std::uint32_t seed = 0;  // The lane that looked it up.
            for (std::uint32_t step = 16; step > 0; step /= 2)
                seed += __shfl_sync(~0U, up_to_here, seed + step - 1) <= number ? step : 0;
            const std::uint32_t entry = __shfl_sync(~0U, shift, seed) + number;
            const SeedHit hit{number < total ? index.places[entry] : 0, first + seed};
            const bool agrees = number < total && agreeing_groups(sides, hit) >= rules.least_agreeing;
            const std::uint32_t votes = __ballot_sync(~0U, agrees);
            if (agrees) queue[queued + __popc(votes & ((1U << lane) - 1))] = hit;
            queued += __popc(votes);
            if (queued < 32) continue;
            __syncwarp();
            queued -= 32;
            const SeedHit waiting = queue[queued + lane];
            __syncwarp();
            judge(sides, rules, tables, waiting);
        }
    }
    __syncwarp();
    if (lane < queued) judge(sides, rules, tables, queue[lane]);
}

__global__ void add_other_frames(const ChunkSides sides) {
    const std::span<const TextSegment> queries = sides.queries.text.segments,
                                       subjects = sides.subjects.segments;
    const std::uint32_t count = sides.pool.counters[0].found;
    for (std::uint32_t i = blockIdx.x * kSeedThreads + threadIdx.x; i < count;
         i += gridDim.x * kSeedThreads) {
        const SegmentPair found = sides.pool.found[i];
        if (!queries[found.query].is_whole() || !subjects[found.subject].is_whole()) continue;
        const Interval of_query = family_of(queries, found.query),
                       of_subject = family_of(subjects, found.subject);
        for (std::uint32_t query = of_query.begin; query < of_query.end; ++query)
            for (std::uint32_t subject = of_subject.begin; subject < of_subject.end; ++subject)
                add_once(sides.pool, {query, subject, 0});
    }
}

}  // namespace

void choose_pairs_async(const ChunkSides& sides, const SeedRules& rules, Interval places, int processors,
                        cudaStream_t stream) {
    seen_pairs(sides.pool).clear_async(stream);
    cudaMemsetAsync(sides.pool.counters.data(), 0, sizeof(PairCounters), stream);
    const dim3 grid(std::min<std::uint32_t>(16 * processors, places.size() / kSeedThreads + 1),
                    rules.shape_count);
    choose_pairs<<<grid, kSeedThreads, 0, stream>>>(sides, rules, places);
}

void add_other_frames_async(const ChunkSides& sides, int processors, cudaStream_t stream) {
    add_other_frames<<<8 * processors, kSeedThreads, 0, stream>>>(sides);
}

}  // namespace strandline::gpu
