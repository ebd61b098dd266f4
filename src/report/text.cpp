#include "report/text.hpp"

#include <array>
#include <bit>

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
    if (c < 0x80) {
        out += static_cast<char>(c);
        return;
    }
    const int more = c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
    out += static_cast<char>((0xff80 >> more) | (c >> 6 * more));
    for (int i = more - 1; i >= 0; --i) out += static_cast<char>(0x80 | ((c >> 6 * i) & 0x3f));
}

}  // namespace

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

std::string json_quoted(std::string_view text) {
    std::string out = "\"";
    out.reserve(text.size() + 2);
    for (const char c : text) {
        if (c == '"' || c == '\\') out += '\\';
        if (c == '<')
            out += "\\u003c";
        else
            out += c;
    }
    out += '"';
    return out;
}

}  // namespace strandline
