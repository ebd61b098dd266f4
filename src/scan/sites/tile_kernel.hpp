// Finds the probes in one tile, with the CPU's widest vectors as words.
#pragma once
#include <cstdint>
#include <span>

#include "scan/cpu/layout.hpp"
#include "scan/sites/probes.hpp"

namespace strandline::sites {

[[nodiscard]] std::uint32_t segments_in_word();

// kTileRows starts in the segments of one word.
struct SiteTile {
    std::span<const cpu::Segment> segments;  // Longest first.
    std::uint32_t first_segment;             // In the chunk.
    std::uint32_t first_row;
};

void scan_tile(const SiteTile& tile, const Probes& probes, unsigned allowed, Finds& finds);

}  // namespace strandline::sites
