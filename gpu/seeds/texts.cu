// Makes the texts of subjects and queries ready for the seeds, and indexes the queries.
#include <cub/device/device_scan.cuh>

#include "gpu/resources.hpp"
#include "gpu/seeds/keys.cuh"
#include "gpu/segments.cuh"

namespace strandline::gpu {
namespace {

using protein_seeds::kTextBlock;

unsigned blocks_of(std::uint64_t threads) { return (threads + kSeedThreads - 1) / kSeedThreads; }

__device__ std::uint64_t thread_number() { return std::uint64_t{blockIdx.x} * kSeedThreads + threadIdx.x; }

// One warp for each segment.
__global__ void write_subjects(const ChunkLetters chunk, const TextView text) {
    if (thread_number() / 32 >= text.segments.size()) return;
    const TextSegment place = text.segments[thread_number() / 32];
    const Segment segment = find_segment(chunk, place.source);
    for (std::uint32_t i = threadIdx.x % 32; i < place.length; i += 32)
        text.bytes[place.begin + i] = segment.letter(chunk, segment.window.begin + i);
}

// One thread for each segment.
__global__ void mark_owners(const TextView text) {
    if (thread_number() >= text.segments.size()) return;
    const TextSegment segment = text.segments[thread_number()];
    for (std::uint32_t block = segment.begin / kTextBlock; block * kTextBlock < segment.end(); ++block)
        text.owners[block] = thread_number();
}

// One thread for each word.
__global__ void pack_groups(const TextView text, const __grid_constant__ SeedRules rules,
                            std::uint8_t no_group) {
    static_assert(kSeedThreads == 256);
    __shared__ std::uint8_t group_of_byte[256];
    group_of_byte[threadIdx.x] = rules.group_of(threadIdx.x, no_group);
    __syncthreads();
    if (thread_number() >= text.groups.size()) return;
    const uint4 vector = reinterpret_cast<const uint4*>(text.bytes.data())[thread_number()];
    const std::uint32_t bytes[] = {vector.x, vector.y, vector.z, vector.w};
    unsigned long long word = 0;
#pragma unroll
    for (std::uint32_t i = 0; i < kGroupsPerWord; ++i)
        word |= static_cast<unsigned long long>(group_of_byte[bytes[i / 4] >> i % 4 * 8 & 255]) << 4 * i;
    text.groups[thread_number()] = word;
}

enum class IndexStep {
    count,
    place,  // Fills each bucket from its end, which leaves its counter at its start.
};

// One thread for each seed of each shape.
__global__ void index_seeds(const QueryView queries, const __grid_constant__ SeedRules rules,
                            IndexStep step) {
    __shared__ SharedCodes codes;
    codes.load(rules);
    const std::uint32_t place = thread_number();
    if (place >= queries.text.segments.back().end()) return;
    const std::uint32_t key = codes.key_at(rules, blockIdx.y, queries.text, place);
    if (!protein_seeds::is_sought(key, queries.text.bytes[place])) return;
    std::uint32_t* counter = &queries.index.starts[bucket_of(key, blockIdx.y, rules, queries.index)];
    if (step == IndexStep::count)
        atomicAdd(counter, 1U);
    else
        queries.index.places[atomicSub(counter, 1U) - 1] = place;
}

void add_up_async(std::byte* scratch, std::size_t& bytes, std::uint32_t* counts, std::size_t size,
                  cudaStream_t stream) {
    check(cub::DeviceScan::InclusiveSum(scratch, bytes, counts, counts, static_cast<int>(size), stream),
          "index the queries on the GPU");
}

}  // namespace

std::size_t index_scratch_bytes(std::size_t buckets) {
    std::size_t bytes = 0;
    add_up_async(nullptr, bytes, nullptr, buckets, nullptr);
    return bytes;
}

void write_subjects_async(const ChunkLetters& chunk, const TextView& text, cudaStream_t stream) {
    cudaMemsetAsync(text.bytes.data(), protein_seeds::kSpacer, text.bytes.size(), stream);
    write_subjects<<<blocks_of(32 * text.segments.size()), kSeedThreads, 0, stream>>>(chunk, text);
}

void group_text_async(const TextView& text, const SeedRules& rules, std::uint8_t no_group,
                      cudaStream_t stream) {
    mark_owners<<<blocks_of(text.segments.size()), kSeedThreads, 0, stream>>>(text);
    pack_groups<<<blocks_of(text.groups.size()), kSeedThreads, 0, stream>>>(text, rules, no_group);
}

void build_index_async(const QueryView& queries, const SeedRules& rules, cudaStream_t stream) {
    const IndexView& index = queries.index;
    const dim3 grid(blocks_of(queries.text.bytes.size()), rules.shape_count);
    std::size_t scratch_bytes = index.scratch.size();
    cudaMemsetAsync(index.starts.data(), 0, index.starts.size_bytes(), stream);
    index_seeds<<<grid, kSeedThreads, 0, stream>>>(queries, rules, IndexStep::count);
    add_up_async(index.scratch.data(), scratch_bytes, index.starts.data(), index.starts.size(), stream);
    index_seeds<<<grid, kSeedThreads, 0, stream>>>(queries, rules, IndexStep::place);
}

}  // namespace strandline::gpu
