// The mark that some editors put at the start of a UTF-8 file.
#pragma once
#include <string_view>

namespace strandline {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

}  // namespace strandline
