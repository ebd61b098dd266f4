// Words and numbers as people type and read them.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/numbers.hpp"
#include "support/words.hpp"

namespace strandline {

[[nodiscard]] std::string replaced(std::string_view text, char from, std::string_view to);

// Lines of at most `width` characters, unless a word is longer.
[[nodiscard]] std::vector<std::string> wrap(std::string_view text, std::size_t width);

// The word that was probably meant, if any is near.
[[nodiscard]] std::optional<std::string> closest(std::string_view typed,
                                                 const std::vector<std::string>& words);

// "512M", "1.5GB", "2GiB": powers of 1,024. A bare number counts bytes.
[[nodiscard]] std::optional<std::uint64_t> parse_size(std::string_view text);

[[nodiscard]] std::string readable_bytes(std::uint64_t bytes);
[[nodiscard]] std::string readable_time(double seconds);
// In cell updates per second: "54.1 GCUPS".
[[nodiscard]] std::string readable_speed(double cells_per_second);

}  // namespace strandline
