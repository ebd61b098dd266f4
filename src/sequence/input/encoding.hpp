// Turns UTF-16 text into UTF-8.
#pragma once
#include "sequence/input/byte_stream.hpp"

namespace strandline::input {

// Drops a leading byte order mark. Other bytes that are not UTF-16 come back as they are.
[[nodiscard]] ByteStream as_utf8(ByteStream stream);

}  // namespace strandline::input
