// The scan: runs the bound of every strip along every segment, and flags those that reach their threshold.
#include <cuda/atomic>

#include "gpu/kernels.hpp"
#include "gpu/strip_state.cuh"

namespace strandline::gpu {
namespace {

constexpr int kSpanSteps = kSpanColumns / 2;

// One thread for each vector of each strip, in all subject letters.
template <class Math>
__global__ void build_profile(const ProfileLaunch launch) {
    const std::uint32_t index = blockIdx.x * kScanThreads + threadIdx.x;
    const int vectors = vectors_per_strip(launch.shape), tapes = tapes_of(launch.shape.pairing);
    const std::uint32_t tile = index / (vectors * kLanes), vector = index / kLanes % vectors,
                        lane = index % kLanes;
    if (tile >= launch.tiles) return;
    const std::uint32_t* strip = launch.rows + std::size_t{tile * kLanes + lane} * tapes * launch.shape.rows;
    uint4* out =
        launch.profile + std::size_t{tile} * launch.letters * vectors * kLanes + vector * kLanes + lane;
    for (int letter = 0; letter < launch.letters; ++letter, out += vectors * kLanes) {
        alignas(uint4) std::uint16_t scores[kVectorScores];
#pragma unroll
        for (int i = 0; i < kVectorScores; ++i) {
            const std::uint32_t row =
                strip[i % tapes * launch.shape.rows + (vector * kVectorScores + i) / tapes];
            scores[i] = Math::letter_score(
                launch.table.scores[row * launch.table.place_step + letter * launch.table.letter_step]);
        }
        *out = *reinterpret_cast<const uint4*>(scores);
    }
}

// A lane's place in a job.
template <Pairing kPairing>
struct Place {
    std::uint32_t first_segment, first_strip;

    __device__ std::uint32_t segment(int half) const {
        return first_segment + (kPairing == Pairing::subjects ? half * kQuad : 0);
    }
};

// What a lane needs to know of its two strips, packed as their scores are.
struct StripSetup {
    Packed continues = 0;  // All ones where the strip above belongs to the same strand.
    Packed top = 0;        // What stands above the strip elsewhere.
    Packed start = 0;      // What stands left of the segment.
    Packed limit = 0;      // The value of `best` that raises a flag.
};

template <class Math, Pairing kPairing>
__device__ StripSetup set_up(const ScanLaunch& launch, Place<kPairing> place) {
    const auto [divisor, first, decay] = launch.costs;
    StripSetup setup;
#pragma unroll
    for (int half = 0; half < 2; ++half) {
        const Strip strip = launch.tape.strips[place.first_strip + half];
        const auto score = [&](int value) { return Math::score(value) & half_mask(half); };
        const int threshold =
            min((launch.tape.thresholds[strip.strand] - 1) / divisor + 1, Math::kMaxThreshold);
        if (strip.top == Strip::Top::strip)
            setup.continues |= half_mask(half);
        else
            setup.top |= score(strip.top == Strip::Top::warm_up ? threshold : 0);
        // A lagging lane decays on the padding before it reaches the segment's first letters.
        setup.start |=
            score(launch.chunk.shapes[place.segment(half)].warms_up ? threshold + kLanes * decay : 0);
        setup.limit |= strip.rows.empty() ? half_mask(half) : score(threshold - first - decay);
    }
    return setup;
}

// Returns whether the strip has said all that matters of this segment: a whole pair needs no second flag.
__device__ bool raise_flag(const ScanLaunch& launch, std::uint32_t strip, std::uint32_t segment, int span) {
    const SegmentShape shape = launch.chunk.shapes[segment];
    if (shape.length == 0 || strip < launch.part.strips.begin || strip >= launch.part.strips.end) return true;
    if (shape.warms_up && span * kSpanColumns < launch.chunk.warm_up) return false;
    const unsigned long long slot = atomicAdd(&launch.pool.counters->flags, 1ULL);
    if (slot < launch.pool.capacity)
        launch.pool.flags[slot] = {strip, static_cast<std::uint32_t>(span), segment};
    return shape.is_whole && launch.tape.strips[strip].is_whole;
}

// Runs one tile along the segments of a warp. Lane t lags t steps behind lane 0, and hands its edge to lane
// t + 1. The last lane's edge of step s goes to slot s of the border, for the next tile's first lane.
template <class Math, Pairing kPairing, int kRows>
__device__ void scan_tile(const ScanLaunch& launch, GapConstants gaps, const uint4* profile,
                          Place<kPairing> place, uint2* border, bool hands_on) {
    constexpr int kSegments = 2 / tapes_of(kPairing);
    const int lane = threadIdx.x % kLanes;
    const int steps = (launch.chunk.shapes[place.first_segment / kQuad * kQuad].length + 1) / 2 + kLanes - 1;
    const Group group = launch.chunk.groups[place.first_segment / kGroupSegments];
    const std::uint16_t* letters =
        reinterpret_cast<const std::uint16_t*>(launch.chunk.quads + group.first_pair_of(place.first_segment) +
                                               kLanes - lane) +
        place.first_segment % kQuad;

    StripSetup setup = set_up<Math>(launch, place);
    const bool reads = lane == 0 && setup.continues, writes = lane == kLanes - 1 && hands_on;
    // The border holds no X, which is at most the lesser of the two cells.
    const auto stored_edge = [](uint2 cells) { return Edge{cells.x, cells.y, Math::min(cells.x, cells.y)}; };

    StripState<Math, kRows> state(setup.start);
    Edge above =
        reads ? stored_edge(border[(kLanes - 1) * kTeams]) : Edge{setup.start, setup.start, setup.start};
    std::uint32_t pairs[kSegments];
#pragma unroll
    for (int i = 0; i < kSegments; ++i) pairs[i] = letters[i * group.pairs * kQuad];

    for (int span = 0; span * kSpanSteps < steps; ++span) {
#pragma unroll 1
        for (int left = min(kSpanSteps, steps - span * kSpanSteps); left > 0; --left, border += kTeams) {
            const ColumnScores<kPairing, kRows> first(profile + lane, pairs, 0),
                second(profile + lane, pairs, 1);
            letters += kQuad;
#pragma unroll
            for (int i = 0; i < kSegments; ++i) pairs[i] = letters[i * group.pairs * kQuad];
            const uint2 ahead = reads ? border[kLanes * kTeams] : uint2{};
            const auto own = [&](Packed value) { return (value & setup.continues) | setup.top; };
            const Edge edge =
                state.step({own(above.c), own(above.d), own(above.x)}, first.rows, second.rows, gaps);
            if (writes) *border = {edge.c, edge.d};
            above = {__shfl_up_sync(~0U, edge.c, 1, kLanes), __shfl_up_sync(~0U, edge.d, 1, kLanes),
                     __shfl_up_sync(~0U, edge.x, 1, kLanes)};
            if (lane == 0) above = stored_edge(ahead);
        }
#pragma unroll
        for (int half = 0; half < 2; ++half)
            if ((state.best & half_mask(half)) >= (setup.limit & half_mask(half)) &&
                raise_flag(launch, place.first_strip + half, place.segment(half), span))
                setup.limit |= half_mask(half);
        state.best = 0;
    }
    __syncwarp();
    if (hands_on)
        border[lane * kTeams] = {Math::kZero, Math::kZero};  // For the steps in which the first lane is done.
}

using BorderLock = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

// The lanes of one warp look for a border that no running block holds, and all return it.
__device__ std::uint32_t lock_border(const ScanLaunch& launch) {
    constexpr unsigned kWholeWarp = ~0U;
    for (std::uint32_t next = blockIdx.x + threadIdx.x;; next += 32) {
        const std::uint32_t border = next % launch.border_count;
        const BorderLock lock(launch.border_locks[border]);
        const int first_free =
            __ffs(__ballot_sync(kWholeWarp, lock.load(cuda::memory_order_relaxed) == 0)) - 1;
        if (__any_sync(kWholeWarp,
                       threadIdx.x == first_free && lock.exchange(1, cuda::memory_order_acquire) == 0))
            return __shfl_sync(kWholeWarp, border, first_free);
    }
}

// Block b begins with job b, and takes any further ones from a counter. The longest segments come first.
template <class Math, Pairing kPairing, int kRows>
__global__ void __launch_bounds__(kScanThreads, kScanBlocksPerProcessor)
    scan(const __grid_constant__ ScanLaunch launch, const GapConstants gaps) {
    constexpr int kLetterVectors = vectors_per_strip({kPairing, kRows}) * kLanes;
    __shared__ uint4 profile[kMaxProfileLetters * kLetterVectors];
    __shared__ std::uint64_t job;
    __shared__ std::uint32_t held_border;
    const int tile_vectors = (launch.chunk.padding + 1) * kLetterVectors;
    if (threadIdx.x < 32) {
        const std::uint32_t border = lock_border(launch);
        if (threadIdx.x == 0) {
            held_border = border;
            job = launch.part.jobs.begin + blockIdx.x;
        }
    }
    __syncthreads();
    while (job < launch.part.jobs.end) {
        const Band band = launch.tape.bands[job % launch.tape.band_count];
        const std::uint32_t warp_segment =
            job / launch.tape.band_count * segments_per_job(kPairing) +
            threadIdx.x / 32 * (segments_per_job(kPairing) / (kScanThreads / 32));
        for (std::uint32_t tile = band.first_tile; tile < band.end_tile; ++tile) {
            __syncthreads();
            for (int i = threadIdx.x; i < tile_vectors; i += kScanThreads)
                profile[i] = launch.tape.profile[std::size_t{tile} * tile_vectors + i];
            __syncthreads();
            if (warp_segment >= launch.chunk.stored.segment_count) continue;
            const Place<kPairing> place{warp_segment + threadIdx.x % 32 / kLanes,
                                        (tile * kLanes + threadIdx.x % kLanes) * 2};
            uint2* border = launch.borders.data + held_border * launch.borders.stride + threadIdx.x / kLanes;
            scan_tile<Math, kPairing, kRows>(launch, gaps, profile, place, border, tile + 1 < band.end_tile);
        }
        __syncthreads();
        if (threadIdx.x == 0)
            job = launch.part.jobs.begin + gridDim.x + atomicAdd(&launch.pool.counters->next_job, 1U);
        __syncthreads();
    }
    if (threadIdx.x == 0) BorderLock(launch.border_locks[held_border]).store(0, cuda::memory_order_release);
}

template <class Math, std::size_t kShape = 0>
void launch_scan(const ScanLaunch& launch, int blocks, cudaStream_t stream) {
    if constexpr (kShape < std::size(kTapeShapes)) {
        constexpr TapeShape kOne = kTapeShapes[kShape];
        if (launch.tape.shape != kOne) return launch_scan<Math, kShape + 1>(launch, blocks, stream);
        const GapConstants gaps{Math::constant(launch.costs.first - launch.costs.decay),
                                Math::constant(-launch.costs.first)};
        scan<Math, kOne.pairing, kOne.rows><<<blocks, kScanThreads, 0, stream>>>(launch, gaps);
    }
}

}  // namespace

void build_profile_async(const ProfileLaunch& launch, bool dpx, cudaStream_t stream) {
    const std::uint32_t threads = launch.tiles * vectors_per_strip(launch.shape) * kLanes;
    const auto kernel = dpx ? build_profile<DpxArithmetic> : build_profile<HalfArithmetic>;
    kernel<<<(threads + kScanThreads - 1) / kScanThreads, kScanThreads, 0, stream>>>(launch);
}

void scan_async(const ScanLaunch& launch, bool dpx, int blocks, cudaStream_t stream) {
    (dpx ? launch_scan<DpxArithmetic> : launch_scan<HalfArithmetic>)(launch, blocks, stream);
}

}  // namespace strandline::gpu
