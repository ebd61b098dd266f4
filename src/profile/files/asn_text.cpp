#include "profile/files/asn_text.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/ascii.hpp"

namespace strandline {
namespace {

using input::BadInput;
using input::TextStream;

constexpr std::size_t kLongestWord = 400;  // A double in decimals fits.
constexpr int kDeepestNesting = 200;

bool is_in_word(int c) {
    return ascii::is_alphanumeric(static_cast<char>(c)) || c == '-' || c == '+' || c == '.' || c == '_';
}

}  // namespace

int AsnTextReader::next() {
    for (text_.skip_white_space(); text_.starts_with("--"); text_.skip_white_space()) {
        text_.skip(2);
        while (text_.next_byte() != TextStream::kEnd && !input::is_line_end(text_.next_byte())) {
            const bool ends = text_.starts_with("--");
            text_.skip(ends ? 2 : 1);
            if (ends) break;
        }
    }
    return text_.next_byte();
}

void AsnTextReader::fail(std::string_view wanted, std::string_view found) {
    if (found.empty()) {
        if (next() == TextStream::kEnd)
            throw BadInput(fmt::format("the file ends where {} should be; is it truncated?", wanted));
        found = text_.peek().substr(0, 1);
    }
    throw BadInput(fmt::format("there is {} where {} should be", input::quote(found), wanted));
}

bool AsnTextReader::take(char symbol) {
    if (next() != symbol) return false;
    text_.skip(1);
    return true;
}

void AsnTextReader::expect(std::string_view token) {
    next();
    if (!text_.starts_with(token)) fail(input::quote(token));
    text_.skip(token.size());
}

std::string AsnTextReader::word() {
    std::string word;
    for (int c = next(); is_in_word(c) && !text_.starts_with("--"); c = text_.next_byte()) {
        if (word.size() == kLongestWord) fail("a shorter word", word);
        word += static_cast<char>(c);
        text_.skip(1);
    }
    return word;
}

std::string AsnTextReader::name() {
    std::string name = word();
    if (name.empty() || !ascii::is_letter(name.front())) fail("a name", name);
    return name;
}

bool AsnTextReader::boolean() {
    const std::string value = word();
    if (value != "TRUE" && value != "FALSE") fail("TRUE or FALSE", value);
    return value == "TRUE";
}

std::int64_t AsnTextReader::integer() {
    const std::string digits = word();
    const std::optional<std::int64_t> number = parse_number<std::int64_t>(digits);
    if (!number) fail("a whole number", digits);
    return *number;
}

double AsnTextReader::real() {
    const auto decimal = [&] {
        const std::string digits = word();
        const std::optional<double> number = parse_number<double>(digits);
        if (!number) fail("a number", digits);
        return *number;
    };
    const bool has_parts = take('{');
    double number = decimal();
    if (has_parts) {
        expect(",");
        const std::int64_t base = integer();
        if (base != 2 && base != 10) fail("the base 2 or 10", std::to_string(base));
        expect(",");
        number *= std::pow(static_cast<double>(base), static_cast<double>(integer()));
        expect("}");
    }
    if (!std::isfinite(number)) throw BadInput("a number is not finite");
    return number;
}

// A line end is no part of the text, and a double quote stands for itself if it is written twice.
std::string AsnTextReader::quoted(char mark) {
    expect({&mark, 1});
    for (std::string content;;) {
        if (text_.skip_line_end()) continue;
        const int c = text_.next_byte();
        if (c == TextStream::kEnd) fail("a closing quote");
        text_.skip(1);
        if (c == mark) {
            if (mark != '"' || text_.next_byte() != mark) return content;
            text_.skip(1);
        }
        if (content.size() == input::kMaxTextBytes)
            throw BadInput(fmt::format("a string is longer than {} MiB", input::kMaxTextBytes >> 20));
        content += static_cast<char>(c);
    }
}

std::string AsnTextReader::string() { return quoted('"'); }

std::string AsnTextReader::octets() {
    std::string digits = quoted('\'');
    expect("H");
    std::erase_if(digits, input::is_blank);
    std::string bytes;
    for (std::size_t i = 0; i < digits.size(); i += 2) {
        const std::string_view pair = std::string_view(digits).substr(i, 2);
        std::uint8_t byte = 0;
        if (std::from_chars(pair.begin(), pair.end(), byte, 16).ptr - pair.begin() != 2)
            fail("two hexadecimal digits", pair);
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

void AsnTextReader::elements(const std::function<void()>& read) {
    expect("{");
    if (take('}')) return;
    do read();
    while (take(','));
    if (!take('}')) fail("',' or '}'");
}

void AsnTextReader::members(const std::function<bool(const std::string&)>& read) {
    elements([&] {
        if (!read(name())) skip_value();
    });
}

void AsnTextReader::skip_value() {
    for (int depth = 0;;) {
        const int c = next();
        if (depth == 0 && (c == ',' || c == '}')) return;
        if (c == '"' || c == '\'') {
            quoted(static_cast<char>(c));
        } else if (c == '{' || c == '}' || c == ',') {
            text_.skip(1);
            depth += (c == '{') - (c == '}');
            if (depth > kDeepestNesting)
                throw BadInput(fmt::format("braces are nested more than {} deep", kDeepestNesting));
        } else if (word().empty()) {
            fail("a value or '}'");
        }
    }
}

std::string asn_string(std::string_view text) {
    std::string result = "\"";
    for (const unsigned char c : text) {
        if (c == '"') result += '"';
        result += c < ' ' ? ' ' : c > '~' ? '#' : static_cast<char>(c);
    }
    return result + '"';
}

std::string asn_real(double number) {
    if (number == 0) return "{ 0, 10, 0 }";
    constexpr int kDecimals = 14;
    std::string digits = fmt::format("{:.{}e}", number, kDecimals);
    const std::size_t mark = digits.find('e');
    int exponent = std::stoi(digits.substr(mark + 1)) - kDecimals;
    digits.resize(mark);
    std::erase(digits, '.');
    for (; digits.back() == '0'; digits.pop_back()) ++exponent;
    return fmt::format("{{ {}, 10, {} }}", digits, exponent);
}

}  // namespace strandline
