// The reader's inner loop: turns clean lines of letters into codes, a vector at a time.
#pragma once
#include <array>
#include <cstddef>

#include "sequence/alphabet.hpp"

namespace strandline::input {

// The codes of 32 consecutive characters, which are the letters of one case; kNotALetter for the others.
struct CaseTable {
    unsigned char first = 0;
    std::array<Letter, 32> codes{};
};

[[nodiscard]] CaseTable case_table(Alphabet alphabet, bool lowercase);

struct EncodedRun {
    std::size_t bytes = 0, letters = 0, lines = 0;
};

// Stops at the first character that is neither in the table nor, if `cross_lines`, an LF or a CR LF. There
// must be one. Up to 64 bytes past it are read, and up to 64 past the last code are written.
[[nodiscard]] EncodedRun encode_run(const char* text, const CaseTable& table, bool cross_lines, Letter* out);

}  // namespace strandline::input
