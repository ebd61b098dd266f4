// Encodes a record of the sequence file (.psq, .nsq).
#pragma once
#include <cstdint>
#include <string>

#include "sequence/alphabet.hpp"

namespace strandline::blast::writing {

struct EncodedLetters {
    std::string packed;       // Residues and then a zero byte, or bases, four in a byte.
    std::string ambiguities;  // The runs of bases that two bits cannot hold; empty if there are none.
};

// Overwrites `encoded`.
void encode_letters(Letters letters, Alphabet alphabet, EncodedLetters& encoded);

// The key of -hash_index.
[[nodiscard]] std::uint32_t hash_of_letters(Letters letters, Alphabet alphabet);

}  // namespace strandline::blast::writing
