#include "cluster/fingerprint.hpp"

#include <xxhash.h>

#include <filesystem>
#include <fstream>

#include "cluster/encoding.hpp"
#include "support/error.hpp"

namespace strandline {
namespace {

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed = 0) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::uint64_t hash_of_file(const std::string& path) {
    std::error_code ignored;
    if (path == "-" || !std::filesystem::is_regular_file(path, ignored)) return 0;
    std::ifstream file(path, std::ios::binary);
    std::string block(1 << 20, '\0');
    std::uint64_t hash = 0;
    while (file.read(block.data(), std::ssize(block)).gcount() > 0)
        hash = hash_of(std::string_view(block).substr(0, file.gcount()), hash);
    if (!file.eof()) throw Error(Fault::input, path + ": cannot be read to its end");
    return hash;
}

}  // namespace

Fingerprint fingerprint_of(const SearchSettings& settings, const SearchOptions& options,
                           const Database& database) {
    return {.version = hash_of(STRANDLINE_VERSION),
            .queries = hash_of_file(settings.queries),
            .database = database.info().fingerprint,
            .options = hash_of(encode(options) + encode(settings.hardware.seeds))};
}

std::string_view difference(const Fingerprint& one, const Fingerprint& other) {
    if (one.version != other.version) return "another version of Strandline";
    if (one.queries != other.queries) return "other queries";
    if (one.database != other.database) return "another database";
    if (one.options != other.options) return "other options";
    return {};
}

}  // namespace strandline
