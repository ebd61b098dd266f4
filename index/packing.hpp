// Turns letters into the database's stream of bits, and back.
#pragma once
#include <cstddef>

#include "sequence/alphabet.hpp"

namespace strandline {

// Both functions work on groups of letters that fill whole bytes, and may touch this many bytes past the
// packed ones.
inline constexpr std::size_t kGroupLetters = 8, kPackingSlack = 8;

// An ambiguous base is packed as A.
void pack_groups(const Letter* letters, std::size_t groups, Alphabet alphabet, std::byte* out);

// A code that is no residue comes out as X.
void unpack_groups(const std::byte* packed, std::size_t groups, Alphabet alphabet, Letter* out);

}  // namespace strandline
