// Takes text apart into words and numbers, and joins words.
#pragma once
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace strandline {

inline constexpr std::string_view kWhiteSpace = " \t\r\n";

[[nodiscard]] std::string_view trimmed(std::string_view text, std::string_view blanks = kWhiteSpace);

// Leaves out empty pieces.
[[nodiscard]] std::vector<std::string> split(std::string_view text,
                                             std::string_view separators = kWhiteSpace);

[[nodiscard]] std::string join(const std::vector<std::string>& words, std::string_view separator);

// As BLAST lists files: separated by blanks, or in double quotes.
[[nodiscard]] std::vector<std::string> split_quoted(std::string_view text);

// Empty unless the whole text is one number that fits the type.
template <class Number>
[[nodiscard]] std::optional<Number> parse_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return number;
}

}  // namespace strandline
