#include "index/blast/alias_file.hpp"

#include <filesystem>
#include <utility>

#include "index/blast/volume_file.hpp"
#include "sequence/input/lines.hpp"
#include "support/error.hpp"
#include "support/words.hpp"

namespace strandline::blast {

AliasFile::AliasFile(std::string path) : path_(std::move(path)) {
    constexpr std::size_t kMostBytes = 1 << 20;
    const VolumeFile file(path_);
    if (file.size() > kMostBytes) fail("it is too large for an alias file");
    input::for_each_line(file.read(0, file.size()), path_, Fault::database, [&](std::string_view line) {
        const std::string_view words = trimmed(line), key = words.substr(0, words.find_first_of(kWhiteSpace));
        values_[std::string(key)] = trimmed(words.substr(key.size()));
    });
}

std::optional<std::string> AliasFile::text(const std::string& key) const {
    const auto value = values_.find(key);
    return value == values_.end() ? std::nullopt : std::optional(value->second);
}

std::optional<std::uint64_t> AliasFile::number(const std::string& key) const {
    const std::optional<std::string> digits = text(key);
    if (!digits) return std::nullopt;
    const auto value = parse_number<std::int64_t>(*digits);
    if (!value || *value < 0) fail(key + " is not a number");
    return value;
}

std::string AliasFile::beside(std::string_view name) const {
    return std::filesystem::path(path_).parent_path() / name;
}

void AliasFile::fail(const std::string& cause) const { throw Error(Fault::database, path_ + ": " + cause); }

}  // namespace strandline::blast
