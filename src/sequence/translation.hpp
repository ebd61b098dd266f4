// Reading frames and NCBI's genetic codes.
#pragma once
#include <array>
#include <cstdint>
#include <vector>

#include "sequence/sequence.hpp"

namespace strandline {

// Frames 1, 2, 3 start at that base; -1, -2, -3 at that base of the reverse complement.
inline constexpr std::array<int, 6> kFrames = {1, 2, 3, -1, -2, -3};

[[nodiscard]] constexpr std::uint32_t frame_length(std::uint32_t bases, int frame) {
    const std::uint32_t skipped = (frame < 0 ? -frame : frame) - 1;
    return bases > skipped ? (bases - skipped) / 3 : 0;
}

// The bases, on the forward strand, that code for some residues of a frame.
[[nodiscard]] constexpr Interval bases_of(Interval residues, std::uint32_t bases, int frame) {
    const std::uint32_t skipped = (frame < 0 ? -frame : frame) - 1;
    const Interval read{skipped + 3 * residues.begin, skipped + 3 * residues.end};
    return frame > 0 ? read : Interval{bases - read.end, bases - read.begin};
}

class GeneticCode {
public:
    // Throws Fault::usage unless NCBI has a table of that number.
    explicit GeneticCode(int number);

    // The residue of DNA letters a, b, c, ambiguous ones too, stands at a * 256 + b * 16 + c.
    [[nodiscard]] const std::array<Letter, 4096>& table() const { return table_; }

    void translate(Letters bases, int frame, Letter* out) const;
    [[nodiscard]] std::vector<Letter> translate(Letters bases, int frame) const;

private:
    std::array<Letter, 4096> table_{};
};

}  // namespace strandline
