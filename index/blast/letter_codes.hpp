// Turns the letters of a BLAST database's sequence file into ours.
#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "scan/chunk_source.hpp"
#include "sequence/ncbi_residues.hpp"

namespace strandline::blast {

// False if a code is no residue; it then comes out as kNotALetter.
[[nodiscard]] bool decode_residues(std::span<const std::uint8_t> codes, Letter* out);

// In place: BLAST has a byte's first base in its highest bits, and we have it in the lowest.
void reorder_bases(std::span<std::byte> packed);

// `bases` count from the first of `packed`.
void decode_bases(std::span<const std::uint8_t> packed, Range bases, Letter* out);

// The runs that follow the bases of a sequence of this length, counted from its start and ascending. Empty if
// they are malformed.
[[nodiscard]] std::optional<std::vector<AmbiguityRun>> decode_ambiguities(std::string_view bytes,
                                                                          std::uint32_t length);

}  // namespace strandline::blast
