// Where bytes go: a file, a string, a socket.
#pragma once
#include <functional>
#include <string_view>

namespace strandline {

// Takes all the bytes, or throws.
using ByteSink = std::function<void(std::string_view)>;

}  // namespace strandline
