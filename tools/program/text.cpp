#include "program/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "support/edit_distance.hpp"

namespace strandline {
namespace {

constexpr std::string_view kUnits = "KMGT";

}  // namespace

std::string replaced(std::string_view text, char from, std::string_view to) {
    std::string result;
    for (const char letter : text) result += letter == from ? to : std::string_view(&letter, 1);
    return result;
}

std::vector<std::string> wrap(std::string_view text, std::size_t width) {
    std::vector<std::string> lines;
    for (const std::string& word : split(text)) {
        if (lines.empty() || lines.back().size() + 1 + word.size() > width)
            lines.push_back(word);
        else
            lines.back().append(1, ' ').append(word);
    }
    return lines;
}

std::optional<std::string> closest(std::string_view typed, const std::vector<std::string>& words) {
    std::optional<std::string> best;
    std::size_t least = typed.size() / 3 + 2;
    for (const std::string& word : words) {
        const bool abbreviates = typed.size() >= 3 && word.find(typed) != std::string::npos;
        const std::size_t distance = abbreviates ? 1 : edit_distance(typed, word, least);
        if (distance >= least || distance >= typed.size()) continue;
        least = distance;
        best = word;
    }
    return best;
}

std::optional<std::uint64_t> parse_size(std::string_view text) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
    std::optional<double> size = parse_number<double>(text.substr(0, digits));
    if (!size) return std::nullopt;
    std::string unit(text.substr(digits));
    for (char& letter : unit) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    if (!unit.empty() && unit != "B") {
        const std::size_t power = kUnits.find(unit.front());
        const std::string rest = unit.substr(1);
        if (power == std::string_view::npos || (!rest.empty() && rest != "B" && rest != "IB"))
            return std::nullopt;
        size = std::ldexp(*size, 10 * static_cast<int>(power + 1));
    }
    if (*size >= 0x1p63) return std::nullopt;
    return static_cast<std::uint64_t>(*size);
}

std::string readable_bytes(std::uint64_t bytes) {
    if (bytes < 1024) return counted(bytes, "byte");
    double size = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; size >= 1024 && unit + 1 < kUnits.size(); ++unit) size /= 1024;
    return fmt::format("{:.1f} {}iB", size, kUnits[unit]);
}

std::string readable_time(double seconds) {
    if (seconds < 10) return fmt::format("{:.2f} s", seconds);
    if (seconds < 100) return fmt::format("{:.0f} s", seconds);
    if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
    if (seconds < 48 * 3600) return fmt::format("{:.1f} h", seconds / 3600);
    return fmt::format("{:.0f} days", seconds / (24 * 3600));
}

std::string readable_speed(double cells_per_second) {
    return cells_per_second >= 1e12 ? fmt::format("{:.1f} TCUPS", cells_per_second / 1e12)
                                    : fmt::format("{:.1f} GCUPS", cells_per_second / 1e9);
}

}  // namespace strandline
