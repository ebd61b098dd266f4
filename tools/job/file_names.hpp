// Names for the files of one folder, made from IDs that may hold anything.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

namespace strandline {

class FileNames {
public:
    explicit FileNames(std::string_view ending) : ending_(ending) {}

    // Of letters, digits and "._-+" alone, and short enough for any file system. It begins with neither a dot
    // nor a dash. It differs from all earlier ones in more than case, by "_2", "_3" and so on if need be.
    [[nodiscard]] std::string take(std::string_view id);

private:
    std::string ending_;
    std::unordered_map<std::string, std::uint64_t> last_suffix_;  // Of each stem so far, in lower case.
};

}  // namespace strandline
