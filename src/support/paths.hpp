// Questions about file names that have an answer even where the file is missing or cannot be looked at.
#pragma once
#include <filesystem>
#include <system_error>

namespace strandline {

// A regular file, or a link to one.
[[nodiscard]] inline bool is_file(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored);
}

// Absolute, and without links as far as it exists.
[[nodiscard]] inline std::filesystem::path resolved(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
}

}  // namespace strandline
