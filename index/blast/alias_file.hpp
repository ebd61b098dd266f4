// The keys and values of one alias file.
#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace strandline::blast {

// Of a key that is given twice, the last value counts. Every failure throws Fault::database.
class AliasFile {
public:
    explicit AliasFile(std::string path);

    [[nodiscard]] std::optional<std::string> text(const std::string& key) const;
    [[nodiscard]] std::optional<std::uint64_t> number(const std::string& key) const;
    // The path of a file in the same folder.
    [[nodiscard]] std::string beside(std::string_view name) const;
    [[noreturn]] void fail(const std::string& cause) const;

private:
    std::string path_;
    std::map<std::string, std::string> values_;
};

}  // namespace strandline::blast
