// Numbers with their highest byte first, as BLAST stores them, and as sorts of bytes need them.
#pragma once
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace strandline {

// Reads the first bytes, as many as a Number holds.
template <std::unsigned_integral Number = std::uint32_t>
[[nodiscard]] Number big_endian(std::string_view bytes) {
    Number value = 0;
    for (const unsigned char byte : bytes.substr(0, sizeof(Number))) value = value << 8 | byte;
    return value;
}

template <std::unsigned_integral Number>
void append_big_endian(std::string& bytes, Number value) {
    for (std::size_t i = sizeof value; i-- > 0;) bytes += static_cast<char>(value >> 8 * i);
}

}  // namespace strandline
