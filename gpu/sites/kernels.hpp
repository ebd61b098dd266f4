// The kernel of the scan for sites. The call does not wait for the device.
#pragma once
#include "gpu/kernels.hpp"
#include "scan/sites/counting.hpp"

namespace strandline::gpu {

inline constexpr std::uint32_t kSegmentsInWord = 32;

// The arguments of sites::Finds::add.
struct SiteFind {
    std::uint32_t strand, first_segment, row, bits;
};

// As in sites::Probes.
struct ProbeView {
    std::span<sites::LetterSet> planes;
    std::span<sites::Step> steps;
    std::span<Interval> steps_of;
    std::uint32_t shortest = 0, longest = 0;
};

// Some strands against some words of a chunk's segments.
struct SitePart {
    Interval strands, words;
};

struct SiteLaunch {
    ChunkLetters chunk{};
    std::uint32_t longest_segment = 0;
    ProbeView probes;
    unsigned allowed = 0;
    SitePart part;
    std::span<SiteFind> finds;
    std::span<unsigned long long> find_count;  // More than there is room for, if they overflowed.
};

void find_sites_async(const SiteLaunch& launch, cudaStream_t stream);

}  // namespace strandline::gpu
