// Values in ASN.1's text notation, as NCBI's toolkit writes them.
#pragma once
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "sequence/input/text_stream.hpp"

namespace strandline {

// The caller knows the type, and asks for each value in turn. Anything else throws input::BadInput.
class AsnTextReader {
public:
    explicit AsnTextReader(input::TextStream& text) : text_(text) {}

    void expect(std::string_view token);
    [[nodiscard]] std::string name();  // Of a type, a member or an alternative.
    [[nodiscard]] bool boolean();
    [[nodiscard]] std::int64_t integer();
    [[nodiscard]] double real();  // Finite.
    [[nodiscard]] std::string string();
    [[nodiscard]] std::string octets();

    // "{ a, b }". `read` takes one element.
    void elements(const std::function<void()>& read);
    // "{ name value, name value }". `read` takes the value, or returns false to have it skipped.
    void members(const std::function<bool(const std::string& name)>& read);
    // Up to the next comma or closing brace of this level.
    void skip_value();

    // Passes blanks and comments. Returns the byte after them, or TextStream::kEnd.
    int next();

private:
    bool take(char symbol);
    std::string word();
    std::string quoted(char mark);
    [[noreturn]] void fail(std::string_view wanted, std::string_view found = {});

    input::TextStream& text_;
};

// In quotes. The type has only printable ASCII, so other bytes become blanks or '#'.
[[nodiscard]] std::string asn_string(std::string_view text);
// "{ mantissa, 10, exponent }", with up to 15 digits. The number must be finite.
[[nodiscard]] std::string asn_real(double number);

}  // namespace strandline
