// Tells a file's format from its first bytes.
#pragma once
#include "sequence/input/record_parser.hpp"

namespace strandline::input {

// Throws BadInput, naming the kind of file, if it is a known one that cannot be read.
void refuse_foreign_format(ByteStream& bytes);

// Moves past comments and a title to the first record. An empty file counts as FASTA.
[[nodiscard]] Format find_first_record(TextStream& text, Notes& notes);

}  // namespace strandline::input
