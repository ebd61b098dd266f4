#include "support/words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace strandline {

std::string_view trimmed(std::string_view text, std::string_view blanks) {
    text = text.substr(0, text.find_last_not_of(blanks) + 1);
    return text.substr(std::min(text.find_first_not_of(blanks), text.size()));
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
    std::vector<std::string> pieces;
    for (std::size_t begin = text.find_first_not_of(separators); begin != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(separators, begin);
        pieces.emplace_back(text.substr(begin, end - begin));
        begin = text.find_first_not_of(separators, end);
    }
    return pieces;
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
    return fmt::format("{}", fmt::join(words, separator));
}

std::vector<std::string> split_quoted(std::string_view text) {
    std::vector<std::string> names;
    while (!(text = trimmed(text)).empty()) {
        const bool quoted = text.starts_with('"');
        text.remove_prefix(quoted);
        const std::string_view name = text.substr(0, text.find_first_of(quoted ? "\"" : kWhiteSpace));
        if (!name.empty()) names.emplace_back(name);
        text.remove_prefix(std::min(name.size() + 1, text.size()));
    }
    return names;
}

}  // namespace strandline
