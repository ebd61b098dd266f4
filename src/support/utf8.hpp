// Writes characters as UTF-8.
#pragma once
#include <cstddef>
#include <string_view>

namespace strandline {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
inline constexpr std::size_t kLongestCharacter = 4;  // Bytes.

// Returns the bytes written.
inline std::size_t put_utf8(char32_t code, char* out) {
    if (code < 0x80) {
        *out = static_cast<char>(code);
        return 1;
    }
    const std::size_t size = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (std::size_t i = size - 1; i > 0; --i, code >>= 6) out[i] = static_cast<char>(0x80 | (code & 0x3f));
    out[0] = static_cast<char>(0xf00 >> size | code);
    return size;
}

}  // namespace strandline
