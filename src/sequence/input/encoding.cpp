#include "sequence/input/encoding.hpp"

#include <utf8proc.h>

#include <bit>
#include <optional>

#include "support/byte_order_mark.hpp"

namespace strandline::input {
namespace {

using namespace std::string_view_literals;

// Not iconv, whose converters are plug-ins that a carried binary may not find.
class Utf16Source final : public ByteSource {
public:
    Utf16Source(ByteStream units, std::endian order)
        : units_(std::move(units)), low_byte_(order == std::endian::little ? 0 : 1) {}

    std::size_t read(std::span<char> room) override {
        constexpr std::size_t kLongestCharacter = 4;  // Bytes.
        std::size_t size = 0;
        while (size + kLongestCharacter <= room.size() && !units_.peek().empty()) {
            const char32_t c = take_character();
            if (c < 0x80)  // Nearly all are, and this saves them a call.
                room[size++] = static_cast<char>(c);
            else
                size += utf8proc_encode_char(c, reinterpret_cast<utf8proc_uint8_t*>(&room[size]));
        }
        return size;
    }

private:
    char32_t take_unit() {
        const std::string_view bytes = units_.peek(2);
        if (bytes.size() < 2)
            throw BadInput("the UTF-16 text ends inside a character; is the file truncated?");
        units_.skip(2);
        return static_cast<unsigned char>(bytes[low_byte_]) | static_cast<unsigned char>(bytes[1 - low_byte_])
                                                                  << 8;
    }

    char32_t take_character() {
        const char32_t first = take_unit();
        if (first < 0xd800 || first > 0xdfff) return first;
        const char32_t second = take_unit();
        if (first > 0xdbff || second < 0xdc00 || second > 0xdfff)
            throw BadInput("the UTF-16 text is damaged (half of a surrogate pair)");
        return 0x10000 + ((first - 0xd800) << 10) + (second - 0xdc00);
    }

    ByteStream units_;
    int low_byte_;
};

// Without a byte order mark, UTF-16 shows in the zero half of each ASCII character.
std::optional<std::endian> utf16_order(std::string_view start) {
    if (start.starts_with("\xff\xfe\0\0"sv)) return std::nullopt;  // UTF-32.
    if (start.starts_with("\xff\xfe")) return std::endian::little;
    if (start.starts_with("\xfe\xff")) return std::endian::big;
    if (start.size() < 4 || (start[0] == 0) != (start[2] == 0) || (start[1] == 0) != (start[3] == 0) ||
        (start[0] == 0) == (start[1] == 0))
        return std::nullopt;
    return start[0] == 0 ? std::endian::big : std::endian::little;
}

}  // namespace

ByteStream as_utf8(ByteStream stream) {
    if (const auto order = utf16_order(stream.peek(4)))
        stream = ByteStream(std::make_unique<Utf16Source>(std::move(stream), *order));
    while (stream.starts_with(kByteOrderMark)) stream.skip(kByteOrderMark.size());
    return stream;
}

}  // namespace strandline::input
