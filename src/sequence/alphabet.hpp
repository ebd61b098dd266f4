// The letters of proteins and DNA, and their codes. The codes are part of the database format.
#pragma once
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace strandline {

enum class Alphabet : std::uint8_t { protein, dna };

// A position in letters_of(alphabet).
using Letter = std::uint8_t;
using Letters = std::span<const Letter>;

inline constexpr std::string_view kProteinLetters = "ARNDCQEGHILKMFPSTWYVBJZX*UO";
inline constexpr std::string_view kDnaLetters = "ACGTRYSWKMBDHVN";
inline constexpr int kMaxLetters = 32;  // Tables indexed by a letter have this size.
inline constexpr int kStandardResidues = 20, kPlainBases = 4;
inline constexpr Letter kAnyResidue = 23, kStop = 24, kAnyBase = 14;
inline constexpr Letter kNotALetter = 0xff;

[[nodiscard]] constexpr std::string_view letters_of(Alphabet alphabet) {
    return alphabet == Alphabet::protein ? kProteinLetters : kDnaLetters;
}

[[nodiscard]] constexpr std::string_view name_of(Alphabet alphabet) {
    return alphabet == Alphabet::protein ? "protein" : "DNA";
}

// The code of every character, in either case, or kNotALetter. RNA's U is T.
[[nodiscard]] const std::array<Letter, 256>& letter_codes(Alphabet alphabet);

// Characters that are not letters become X or N.
[[nodiscard]] std::vector<Letter> encode(std::string_view text, Alphabet alphabet);
[[nodiscard]] std::string decode(Letters letters, Alphabet alphabet);

// The plain bases that a DNA letter stands for, one bit each: A 1, C 2, G 4, T 8.
[[nodiscard]] constexpr unsigned base_set(Letter base) { return (0xf7bde3c96a58421ULL >> 4 * base) & 15; }

[[nodiscard]] constexpr Letter complement(Letter base) { return (0xeabcd8976450123ULL >> 4 * base) & 15; }

void reverse_complement(std::span<Letter> bases);

}  // namespace strandline
