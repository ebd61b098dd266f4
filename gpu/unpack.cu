// From a chunk's packed letters to the quads that the scan reads.
#include "gpu/kernels.hpp"
#include "gpu/segments.cuh"

namespace strandline::gpu {
namespace {

constexpr int kThreads = 256;

unsigned blocks_for(std::uint64_t threads) { return (threads + kThreads - 1) / kThreads; }

// Each thread unpacks one packing unit, which is kBits words.
template <int kBits>
__global__ void unpack(const PackedPart* __restrict__ parts, std::uint32_t part_count, std::uint32_t units,
                       uint4* letters) {
    const std::size_t unit = blockIdx.x * kThreads + threadIdx.x;
    if (unit >= units) return;
    const PackedPart part = last_starting_by(parts, part_count, &PackedPart::first_unit, unit);
    const std::uint32_t* __restrict__ packed = part.words + (unit - part.first_unit) * kBits;
    std::uint32_t in[kBits + 1] = {}, out[kPackingUnit / 4] = {};
#pragma unroll
    for (int i = 0; i < kBits; ++i) in[i] = packed[i];
#pragma unroll
    for (int i = 0; i < int{kPackingUnit}; ++i) {
        const int bit = i * kBits;
        const std::uint32_t code = __funnelshift_r(in[bit / 32], in[bit / 32 + 1], bit) & ((1 << kBits) - 1);
        out[i / 4] |= (code < kMaxProfileLetters - 1 ? code : kAnyResidue) << i % 4 * 8;
    }
    letters[2 * unit] = {out[0], out[1], out[2], out[3]};
    letters[2 * unit + 1] = {out[4], out[5], out[6], out[7]};
}

// One warp for each run.
__global__ void apply_ambiguities(const AmbiguityRun* runs, std::uint32_t count, Letter* letters) {
    const std::uint32_t index = (blockIdx.x * kThreads + threadIdx.x) / 32;
    if (index >= count) return;
    const AmbiguityRun run = runs[index];
    for (std::uint32_t i = threadIdx.x % 32; i < run.length; i += 32)
        letters[run.first_letter + i] = run.letter;
}

// One warp for each quad, one thread for each pair of letters.
__global__ void arrange(const ChunkView chunk) {
    const std::uint32_t quad = (blockIdx.x * kThreads + threadIdx.x) / 32, place = threadIdx.x % kQuad;
    const std::uint32_t index = quad * kQuad + place;
    const Segment segment = find_segment(chunk.stored, index);
    if (threadIdx.x % 32 < kQuad)
        chunk.shapes[index] = {static_cast<std::uint16_t>(segment.window.size()), segment.window.begin > 0,
                               segment.subject_length <= chunk.whole_length};
    const auto letter = [&](std::uint32_t column) {  // Columns before the first wrap round.
        return column < segment.window.size() ? segment.letter(chunk.stored, segment.window.begin + column)
                                              : chunk.padding;
    };
    const Group group = chunk.groups[index / kGroupSegments];
    auto* out = reinterpret_cast<std::uint16_t*>(chunk.quads + group.first_pair_of(index)) + place;
    constexpr int kStep = 32 / kQuad, kAhead = 4;  // Several loads are in flight before the first store.
    for (std::uint32_t first = threadIdx.x % 32 / kQuad; first < group.pairs; first += kAhead * kStep) {
        std::uint16_t pairs[kAhead];
#pragma unroll
        for (int i = 0; i < kAhead; ++i) {
            const std::uint32_t column = 2 * (first + i * kStep - kLanes);
            pairs[i] = letter(column) | letter(column + 1) << 8;
        }
#pragma unroll
        for (int i = 0; i < kAhead; ++i)
            if (first + i * kStep < group.pairs) out[(first + i * kStep) * kQuad] = pairs[i];
    }
}

}  // namespace

cudaError_t load_kernels(int& code_version) {
    cudaFuncAttributes attributes{};
    const cudaError_t status = cudaFuncGetAttributes(&attributes, arrange);
    code_version = attributes.ptxVersion;
    return status;
}

void unpack_async(std::span<const PackedPart> parts, std::uint64_t count, Alphabet alphabet, Letter* letters,
                  cudaStream_t stream) {
    const std::uint32_t units = (count + kPackingUnit - 1) / kPackingUnit;
    const auto kernel = alphabet == Alphabet::protein ? unpack<bits_per_letter(Alphabet::protein)>
                                                      : unpack<bits_per_letter(Alphabet::dna)>;
    kernel<<<blocks_for(units), kThreads, 0, stream>>>(parts.data(), parts.size(), units,
                                                       reinterpret_cast<uint4*>(letters));
}

void apply_ambiguities_async(const AmbiguityRun* runs, std::uint32_t count, Letter* letters,
                             cudaStream_t stream) {
    apply_ambiguities<<<blocks_for(count * 32ULL), kThreads, 0, stream>>>(runs, count, letters);
}

void arrange_async(const ChunkView& chunk, cudaStream_t stream) {
    arrange<<<blocks_for(chunk.group_count * (kGroupSegments / kQuad) * 32ULL), kThreads, 0, stream>>>(chunk);
}

}  // namespace strandline::gpu
