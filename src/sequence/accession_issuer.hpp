// Tells from an accession's shape which database issued it.
#pragma once
#include <string_view>

#include "sequence/alphabet.hpp"

namespace strandline {

// `accession` is in capitals and has no version. Returns the tag of FASTA headers, such as "gb" or "ref";
// nothing if BLAST+ 2.12 knows no such accession for a sequence of this alphabet.
[[nodiscard]] std::string_view issuer_of(std::string_view accession, Alphabet alphabet);

}  // namespace strandline
