#include "report/text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace strandline {
namespace {

constexpr char32_t kReplacement = 0xfffd;

bool is_plain_ascii(std::string_view text) {
    unsigned char other = 0;  // No early exit, so that the loop is vectorised.
    for (const unsigned char c : text) other |= static_cast<unsigned char>(c < ' ' || c > '~');
    return other == 0;
}

// Controls, line separators, the marks that turn the writing direction, and what XML forbids.
bool is_harmful(char32_t c) {
    return c < ' ' || (c >= 0x7f && c <= 0x9f) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069) || c == 0xfffe || c == 0xffff;
}

void append_utf8(std::string& out, char32_t c) {
    if (c < 0x80) return out.push_back(static_cast<char>(c));
    std::array<char, 4> bytes{};
    out.append(bytes.data(), utf8proc_encode_char(c, reinterpret_cast<utf8proc_uint8_t*>(bytes.data())));
}

// Removes the first character from `text`, which is not empty, and returns it. A byte that starts no valid
// character is read as Latin-1.
char32_t take_character(std::string_view& text) {
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
    utf8proc_int32_t c = 0;
    const auto length = bytes[0] < 0x80 ? 0 : utf8proc_iterate(bytes, std::ssize(text), &c);
    text.remove_prefix(length > 0 ? length : 1);
    return length > 0 ? c : bytes[0];
}

// Combining marks, which take no column in most terminals, count as one, so that a line may come out short
// but not long. wcwidth() would make a report depend on the locale.
std::size_t width_of(char32_t c) { return c < 0x80 ? 1 : std::max(utf8proc_charwidth(c), 1); }

struct Prefix {
    std::string_view text;
    std::size_t width;
};

Prefix longest_prefix(std::string_view text, std::size_t width) {
    Prefix prefix{"", 0};
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t next = prefix.width + width_of(take_character(rest));
        if (next > width) break;
        prefix = {text.substr(0, text.size() - rest.size()), next};
    }
    return prefix;
}

std::size_t width_of(std::string_view text) { return longest_prefix(text, std::string_view::npos).width; }

std::string_view longest_suffix(std::string_view text, std::size_t width) {
    for (std::size_t rest = width_of(text); rest > width;) rest -= width_of(take_character(text));
    return text;
}

}  // namespace

std::string_view without_final_punctuation(std::string_view text) {
    const std::size_t last = text.find_last_not_of(".,;~ ");
    return last == std::string_view::npos ? text : text.substr(0, last + 1);
}

std::string shortened(std::string_view text, std::size_t width) {
    if (longest_prefix(text, width).text.size() == text.size()) return std::string(text);
    const std::size_t dots = std::min<std::size_t>(3, width);
    return std::string(longest_prefix(text, width - dots).text).append(dots, '.');
}

std::string fitted(std::string_view text, std::size_t width) {
    std::string out = shortened(text, width);
    return out.append(width - longest_prefix(out, width).width, ' ');
}

std::string abridged(std::string_view text, std::size_t width) {
    constexpr std::string_view kDots = "...";
    constexpr std::size_t kLeastForBothEnds = 9;
    if (width < kLeastForBothEnds || width_of(text) <= width) return shortened(text, width);
    const std::size_t room = width - kDots.size(), last_word = width_of(text.substr(text.rfind(' ') + 1));
    const std::string_view end =
        longest_suffix(text, last_word <= room / 2 ? std::max(last_word, room / 3) : room / 3);
    return std::string(longest_prefix(text, room - width_of(end)).text).append(kDots).append(end);
}

std::string printable(std::string_view text) {
    if (is_plain_ascii(text)) return std::string(text);
    std::string out;
    while (!text.empty()) {
        const char32_t c = take_character(text);
        if (c == '\t' || c == '\x01')
            out.append(c == '\t' ? 3 : 1, ' ');
        else
            append_utf8(out, is_harmful(c) ? kReplacement : c);
    }
    return out;
}

std::string xml_escaped(std::string_view text) {
    std::string out;
    out.reserve(text.size());
    for (const char c : text) {
        switch (c) {
            case '<':
                out += "&lt;";
                break;
            case '>':
                out += "&gt;";
                break;
            case '&':
                out += "&amp;";
                break;
            case '"':
                out += "&quot;";
                break;
            case '\'':
                out += "&apos;";
                break;
            default:
                out += c;
        }
    }
    return out;
}

}  // namespace strandline
