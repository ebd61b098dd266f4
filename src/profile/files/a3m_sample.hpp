// Tells A3M from other FASTA by its first records.
#pragma once
#include "sequence/input/byte_stream.hpp"

namespace strandline::input {

// True if they are proteins, most have as many capitals and '-' as the first of their alignment, and
// something shows that this is no chance. The records stay in the stream.
[[nodiscard]] bool looks_like_a3m(ByteStream& bytes);

}  // namespace strandline::input
