// What a site is: a place where a whole query lies, without gaps, with no more than so many mismatches.
#pragma once
#include <array>
#include <cstdint>

#include "sequence/alphabet.hpp"

namespace strandline::sites {

inline constexpr unsigned kMostMismatches = 63;

// Letters, one bit each.
using LetterSet = std::uint32_t;

// For each letter of a query, those of a subject that are no mismatch: itself and, if it is an ambiguity
// code, all that it includes. So a subject's N matches only an N.
[[nodiscard]] const std::array<LetterSet, kMaxLetters>& matching_letters(Alphabet alphabet);

[[nodiscard]] constexpr bool holds(LetterSet set, Letter letter) { return (set >> letter & 1) != 0; }

}  // namespace strandline::sites
