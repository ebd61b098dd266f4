// Undoes gzip, BGZF, bzip2, xz and zstd compression, told by content.
#pragma once
#include "sequence/input/byte_stream.hpp"

namespace strandline::input {

// Joined files are read through. Reading throws BadInput on data that is cut, damaged or followed by
// something else. A stream that is not compressed comes back as it is.
[[nodiscard]] ByteStream decompressed(ByteStream stream);

}  // namespace strandline::input
