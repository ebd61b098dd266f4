#include "job/file_names.hpp"

#include <fmt/format.h>

#include "support/ascii.hpp"
#include "support/letter_case.hpp"

namespace strandline {

std::string FileNames::take(std::string_view id) {
    constexpr std::size_t kLongestStem = 120;  // Encrypted file systems allow about 140 bytes.
    std::string base;
    for (const char c : id.substr(0, kLongestStem)) {
        const bool is_sign = !base.empty() && (c == '.' || c == '-' || c == '+');
        base += ascii::is_alphanumeric(c) || is_sign ? c : '_';
    }
    std::string stem = base;
    while (!last_suffix_.emplace(lower_case(stem), 1).second)
        stem = fmt::format("{}_{}", base, ++last_suffix_[lower_case(base)]);
    return stem + ending_;
}

}  // namespace strandline
