// Reads the B-trees of an LMDB file, as 64-bit little-endian machines write it.
// LMDB's own library trusts its file, and crashes on a damaged one. Here damage throws Fault::database.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/blast/ids/cached_file.hpp"

namespace strandline::blast {

struct LmdbTable {
    std::uint64_t root = 0, entries = 0;
    unsigned depth = 0;  // 0 if it is empty.
    bool has_integer_keys = false;
};

class LmdbFile {
public:
    LmdbFile(std::string path, BlockCache& cache);

    [[nodiscard]] std::optional<LmdbTable> table(std::string_view name) const;
    // In the order in which they are stored.
    [[nodiscard]] std::vector<std::string> values(const LmdbTable& table, std::string_view key) const;

    [[noreturn]] void damaged(const std::string& cause) const { file_.damaged(cause); }

private:
    struct Row {
        unsigned flags;
        std::string data;
    };

    [[nodiscard]] std::string read_page(std::uint64_t number, bool is_leaf) const;
    [[nodiscard]] std::optional<Row> find_row(const LmdbTable& table, std::string_view key) const;
    void collect_keys(std::string_view page_bytes, unsigned depth, std::vector<std::string>& keys) const;

    CachedFile file_;
    std::uint64_t page_size_ = 0;
    LmdbTable table_of_tables_;
};

}  // namespace strandline::blast
