#include "sequence/input/text_stream.hpp"

#include <fmt/format.h>

#include <cstring>

#include "support/byte_order_mark.hpp"

namespace strandline::input {
namespace {

constexpr int kDosEndOfFile = 0x1a;

std::string_view without_trailing_blanks(std::string_view text) {
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

[[noreturn]] void too_long(std::string_view what) {
    throw BadInput(fmt::format("the {} is longer than the limit of {} MiB", what, kMaxTextBytes >> 20));
}

}  // namespace

std::string quote(std::string_view text) {
    constexpr std::size_t kShown = 60;
    std::size_t size = std::min(text.size(), kShown);
    while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;  // Whole UTF-8 characters.
    std::string result = "'";
    for (const unsigned char c : text.substr(0, size))
        result += c < ' ' || c == 0x7f ? ' ' : static_cast<char>(c);
    return result + (size < text.size() ? "...'" : "'");
}

bool TextStream::skip_line_end() {
    const int c = next_byte();
    if (!is_line_end(c)) return false;
    skip(1);
    if (c == '\r' && next_byte() == '\n') skip(1);
    ++line_;
    return true;
}

void TextStream::skip_line() {
    if (skip_text(Until::line_end, kMaxTextBytes) > kMaxTextBytes) too_long("line");
    skip_line_end();
}

void TextStream::skip_white_space() {
    for (;;) {
        const int c = next_byte();
        if (is_blank(c) || c == kDosEndOfFile)
            skip(1);
        else if (c >= 0x80 && starts_with(kByteOrderMark))
            skip(kByteOrderMark.size());
        else if (!skip_line_end())
            return;
    }
}

// As much of the text as lies in the window; empty at the delimiter.
std::string_view TextStream::take_piece(Until until) {
    const std::string_view window = peek();
    const std::size_t size = std::strcspn(window.data(), until == Until::tab ? "\n\r\t" : "\n\r");
    if (size < window.size() && window[size] == '\0')
        throw BadInput("there is a zero byte in the text; the file is damaged");
    skip(size);
    return window.substr(0, size);
}

void TextStream::read_text(Until until, std::string_view what, std::string& text) {
    text.clear();
    do {
        const std::string_view piece = take_piece(until);
        if (text.size() + piece.size() > kMaxTextBytes) too_long(what);
        text += piece;
    } while (peek(0).empty() && !peek().empty());
}

std::uint64_t TextStream::skip_text(Until until, std::uint64_t limit) {
    std::uint64_t skipped = 0, length = 0;
    do {
        const std::string_view piece = take_piece(until);
        if (const std::size_t kept = without_trailing_blanks(piece).size()) length = skipped + kept;
        skipped += piece.size();
    } while (length <= limit && peek(0).empty() && !peek().empty());
    return length;
}

}  // namespace strandline::input
