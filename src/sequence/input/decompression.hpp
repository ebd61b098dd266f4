// Undoes gzip, BGZF, bzip2, xz and zstd compression, told by content.
#pragma once
#include <array>
#include <string_view>

#include "sequence/input/byte_stream.hpp"

namespace strandline::input {

// What the names of such files usually end in.
inline constexpr auto kCompressedEndings = std::to_array<std::string_view>({".gz", ".bz2", ".xz", ".zst"});

// Joined files are read through. Reading throws BadInput on data that is cut, damaged or followed by
// something else. A stream that is not compressed comes back as it is.
[[nodiscard]] ByteStream decompressed(ByteStream stream);

}  // namespace strandline::input
