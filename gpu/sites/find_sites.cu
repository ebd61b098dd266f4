// Finds the probes in a chunk: scan/sites/counting.hpp, with words of 32 bits in shared memory.
#include "gpu/segments.cuh"
#include "gpu/sites/kernels.hpp"

namespace strandline::gpu {
namespace {

using sites::kPlaneRows, sites::kRowsAtOnce, sites::kTileRows;

constexpr unsigned kWarps = 8, kAllLanes = ~0U;
static_assert(kTileRows == 32 * kRowsAtOnce);

// Each lane reads one segment, and a vote of the warp is a word. Lane p keeps that of plane p.
__device__ void make_planes(const SiteLaunch& launch, const Segment& segment, std::uint32_t* planes) {
    const std::uint32_t lane = threadIdx.x, plane_count = launch.probes.planes.size();
    const sites::LetterSet own_plane = lane < plane_count ? launch.probes.planes[lane] : 0;
    for (std::uint32_t row = threadIdx.y; row < kTileRows + launch.probes.longest; row += kWarps) {
        const std::uint32_t place = blockIdx.y * kTileRows + row;
        const Letter letter = place < segment.window.size()
                                  ? segment.letter(launch.chunk, segment.window.begin + place)
                                  : kMaxLetters - 1;
        std::uint32_t own_word = 0;
        for (std::uint32_t plane = 0; plane < plane_count; ++plane) {
            const std::uint32_t word =
                __ballot_sync(kAllLanes, !sites::holds(__shfl_sync(kAllLanes, own_plane, plane), letter));
            if (plane == lane) own_word = word;
        }
        if (lane < plane_count) planes[lane * kPlaneRows + row] = own_word;
    }
}

// A block has one tile of one word of segments. Each of its warps takes some strands through all the rows.
template <int kDigits>
__global__ void __launch_bounds__(32 * kWarps) find_sites(const __grid_constant__ SiteLaunch launch) {
    extern __shared__ std::uint32_t planes[];
    const std::uint32_t lane = threadIdx.x, first_row = blockIdx.y * kTileRows,
                        first_segment = (launch.part.words.begin + blockIdx.x) * kSegmentsInWord;
    const Segment segment = find_segment(launch.chunk, first_segment + lane);
    if (__all_sync(kAllLanes, first_row + launch.probes.shortest > segment.window.size())) return;
    make_planes(launch, segment, planes);
    __syncthreads();

    const auto are_all_set = [](std::uint32_t word) { return __all_sync(kAllLanes, word == ~0U) != 0; };
    for (std::uint32_t strand = launch.part.strands.begin + threadIdx.y; strand < launch.part.strands.end;
         strand += kWarps) {
        const Interval range = launch.probes.steps_of[strand];
        std::uint32_t too_many[kRowsAtOnce];
        if (!sites::count_mismatches<kDigits, 32>(planes + lane,
                                                  {launch.probes.steps.data() + range.begin, range.size()},
                                                  launch.allowed, too_many, are_all_set))
            continue;
#pragma unroll
        for (std::uint32_t i = 0; i < kRowsAtOnce; ++i) {
            if (too_many[i] == ~0U) continue;
            const unsigned long long place = atomicAdd(launch.find_count.data(), 1ULL);
            if (place < launch.finds.size())
                launch.finds[place] = {strand, first_segment, first_row + 32 * i + lane, ~too_many[i]};
        }
    }
}

}  // namespace

void find_sites_async(const SiteLaunch& launch, cudaStream_t stream) {
    const dim3 blocks(launch.part.words.size(), (launch.longest_segment + kTileRows - 1) / kTileRows);
    const std::size_t bytes = launch.probes.planes.size() * kPlaneRows * sizeof(std::uint32_t);
    sites::with_digits_for(launch.allowed, [&](auto digits) {
        find_sites<decltype(digits)::value><<<blocks, dim3(32, kWarps), bytes, stream>>>(launch);
    });
}

}  // namespace strandline::gpu
