#include "report/text.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "support/utf8.hpp"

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
    std::array<char, kLongestCharacter> bytes{};
    out.append(bytes.data(), put_utf8(c, bytes.data()));
}

// Removes the first character from `text`, which is not empty, and returns it.
char32_t take_character(std::string_view& text) {
    constexpr std::array<char32_t, 5> kLowestOfLength = {0, 0, 0x80, 0x800, 0x10000};
    const auto lead = static_cast<unsigned char>(text.front());
    const std::size_t length = std::countl_one(lead);
    bool valid = length >= 2 && length <= 4 && length <= text.size();
    char32_t c = lead & (0x7f >> length);
    for (std::size_t i = 1; valid && i < length; ++i) {
        valid = (text[i] & 0xc0) == 0x80;
        c = c << 6 | (text[i] & 0x3f);
    }
    valid = valid && c >= kLowestOfLength[length] && c <= 0x10ffff && (c < 0xd800 || c > 0xdfff);
    text.remove_prefix(valid ? length : 1);
    return valid ? c : lead;
}

// The East Asian scripts and the emoji take two columns. Combining marks, which take none, count as one, so
// that a line may come out short but not long. wcwidth() would make a report depend on the locale.
std::size_t width_of(char32_t c) {
    constexpr std::array<std::array<char32_t, 2>, 9> kWide = {{{0x1100, 0x115f},
                                                               {0x231a, 0x23f3},
                                                               {0x25fd, 0x27bf},
                                                               {0x2b1b, 0xa97f},
                                                               {0xac00, 0xd7a3},
                                                               {0xf900, 0xfaff},
                                                               {0xfe10, 0xfe6f},
                                                               {0xff00, 0xffe6},
                                                               {0x16fe0, 0x3ffff}}};
    if (c < kWide[0][0]) return 1;
    return std::ranges::any_of(kWide, [&](const auto& range) { return c >= range[0] && c <= range[1]; }) ? 2
                                                                                                         : 1;
}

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

}  // namespace

std::string shortened(std::string_view text, std::size_t width) {
    if (longest_prefix(text, width).text.size() == text.size()) return std::string(text);
    const std::size_t dots = std::min<std::size_t>(3, width);
    return std::string(longest_prefix(text, width - dots).text).append(dots, '.');
}

std::string fitted(std::string_view text, std::size_t width) {
    std::string out = shortened(text, width);
    return out.append(width - longest_prefix(out, width).width, ' ');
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
