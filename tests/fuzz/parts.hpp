// One input as several files.
#pragma once
#include <algorithm>
#include <string_view>
#include <vector>

namespace strandline::fuzz {

// What lies before, between and after each "<file>". An empty last part is left out.
inline std::vector<std::string_view> parts_of(std::string_view input) {
    constexpr std::string_view kSeparator = "<file>";
    std::vector<std::string_view> parts;
    while (!input.empty()) {
        parts.push_back(input.substr(0, input.find(kSeparator)));
        input.remove_prefix(std::min(input.size(), parts.back().size() + kSeparator.size()));
    }
    return parts;
}

}  // namespace strandline::fuzz
