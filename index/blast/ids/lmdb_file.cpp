#include "index/blast/ids/lmdb_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace strandline::blast {
namespace {

constexpr std::size_t kPageHeadBytes = 16, kNodeHeadBytes = 8, kTableRecordBytes = 48;
constexpr unsigned kBranchPage = 0x01, kLeafPage = 0x02, kPackedKeys = 0x20;  // Flags of a page.
constexpr unsigned kHoldsTable = 0x02, kHoldsDuplicates = 0x04;               // Flags of a row.

// A page, or another record of the file. Whatever is taken from it lies within it.
class LmdbRecord {
public:
    LmdbRecord(std::string_view bytes, const CachedFile& file) : bytes_(bytes), file_(file) {}

    [[nodiscard]] std::string_view slice(std::size_t offset, std::size_t size) const {
        if (offset > bytes_.size() || size > bytes_.size() - offset)
            file_.damaged("a record reaches beyond its page");
        return bytes_.substr(offset, size);
    }

    template <std::size_t Bytes>
    [[nodiscard]] std::uint64_t number(std::size_t offset) const {
        static_assert(std::endian::native == std::endian::little);
        std::uint64_t value = 0;
        std::memcpy(&value, slice(offset, Bytes).data(), Bytes);
        return value;
    }

    [[nodiscard]] LmdbTable table(std::size_t offset) const {
        constexpr unsigned kIntegerKeys = 0x08, kGreatestDepth = 32;
        const LmdbTable table{.root = number<8>(offset + 40),
                              .entries = number<8>(offset + 32),
                              .depth = static_cast<unsigned>(number<2>(offset + 6)),
                              .has_integer_keys = (number<2>(offset + 4) & kIntegerKeys) != 0};
        if (table.depth > kGreatestDepth || (table.depth == 0) != (table.entries == 0))
            file_.damaged("the description of a table makes no sense");
        return table;
    }

private:
    std::string_view bytes_;
    const CachedFile& file_;
};

// After its head, a page has either keys of one size, end to end, or the offsets of its nodes. A node is a
// head, a key and, in a leaf, data.
class LmdbPage : private LmdbRecord {
public:
    LmdbPage(std::string_view bytes, const CachedFile& file) : LmdbRecord(bytes, file) {
        const std::size_t offsets_end = number<2>(12);
        if (offsets_end < kPageHeadBytes + 2) file.damaged("a page is empty");
        size_ = (offsets_end - kPageHeadBytes) / 2;
        if ((number<2>(10) & kPackedKeys) != 0) packed_key_bytes_ = number<2>(8);
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::string_view key(std::size_t i) const {
        if (packed_key_bytes_ != 0) return slice(kPageHeadBytes + i * packed_key_bytes_, packed_key_bytes_);
        return slice(node(i) + kNodeHeadBytes, number<2>(node(i) + 6));
    }
    [[nodiscard]] std::uint64_t child(std::size_t i) const { return number<6>(node(i)); }
    [[nodiscard]] unsigned flags(std::size_t i) const { return number<2>(node(i) + 4); }
    [[nodiscard]] std::string_view data(std::size_t i) const {
        return slice(node(i) + kNodeHeadBytes + key(i).size(), number<4>(node(i)));
    }

    // The last key that is not above `wanted`, or else the first, which a branch does not store.
    [[nodiscard]] std::size_t place_of(std::string_view wanted, bool has_integer_keys) const {
        std::size_t low = 0;
        for (std::size_t high = size_; high - low > 1;) {
            const std::size_t middle = (low + high) / 2;
            const std::string_view other = key(middle);
            const bool is_before = has_integer_keys ? std::lexicographical_compare(
                                                          wanted.rbegin(), wanted.rend(), other.rbegin(),
                                                          other.rend(), std::less<unsigned char>())
                                                    : wanted < other;
            (is_before ? high : low) = middle;
        }
        return low;
    }

private:
    [[nodiscard]] std::size_t node(std::size_t i) const { return number<2>(kPageHeadBytes + 2 * i); }

    std::size_t size_ = 0, packed_key_bytes_ = 0;
};

}  // namespace

// The first two pages describe the file after its last two transactions.
LmdbFile::LmdbFile(std::string path, BlockCache& cache) : file_(std::move(path), cache) {
    constexpr std::size_t kMagicAt = 16, kVersionAt = 20, kPageSizeAt = 40, kTablesAt = 88,
                          kTransactionAt = 144;
    std::uint64_t latest = 0;
    for (const unsigned page : {0, 1}) {
        const std::string bytes = file_.read(page * page_size_, kTransactionAt + 8);
        const LmdbRecord head(bytes, file_);
        page_size_ = head.number<4>(kPageSizeAt);
        if (head.number<4>(kMagicAt) != 0xbeef'c0de || head.number<4>(kVersionAt) != 1 ||
            !std::has_single_bit(page_size_) || page_size_ < 512 || page_size_ > 65536)
            damaged("it does not begin as an LMDB file does");
        if (head.number<8>(kTransactionAt) < latest) continue;
        latest = head.number<8>(kTransactionAt);
        table_of_tables_ = head.table(kTablesAt);
    }
}

std::optional<LmdbTable> LmdbFile::table(std::string_view name) const {
    const std::optional<Row> row = find_row(table_of_tables_, name);
    if (!row) return std::nullopt;
    if (row->flags != kHoldsTable || row->data.size() != kTableRecordBytes)
        damaged(fmt::format("'{}' is not a table", name));
    return LmdbRecord(row->data, file_).table(0);
}

// Several values are the keys of a small page within the row, or of a tree of their own.
std::vector<std::string> LmdbFile::values(const LmdbTable& table, std::string_view key) const {
    std::optional<Row> row = find_row(table, key);
    std::vector<std::string> values;
    if (!row) return values;
    if (row->flags == 0) {
        values.push_back(std::move(row->data));
    } else if (row->flags == kHoldsDuplicates) {
        collect_keys(row->data, 1, values);
    } else if (row->flags == (kHoldsDuplicates | kHoldsTable)) {
        const LmdbTable tree = LmdbRecord(row->data, file_).table(0);
        if (tree.depth > 0) collect_keys(read_page(tree.root, tree.depth == 1), tree.depth, values);
        if (values.size() != tree.entries) damaged("a key has another number of values than it states");
    } else {
        damaged("a row is of an unknown kind");
    }
    return values;
}

std::string LmdbFile::read_page(std::uint64_t number, bool is_leaf) const {
    if (number >= file_.size() / page_size_) damaged("it ends too soon; is the file truncated?");
    std::string bytes = file_.read(number * page_size_, page_size_);
    const LmdbRecord head(bytes, file_);
    if (head.number<8>(0) != number ||
        (head.number<2>(10) & (kBranchPage | kLeafPage)) != (is_leaf ? kLeafPage : kBranchPage))
        damaged(fmt::format("page {} is not the one that its tree expects", number));
    return bytes;
}

std::optional<LmdbFile::Row> LmdbFile::find_row(const LmdbTable& table, std::string_view key) const {
    std::uint64_t number = table.root;
    for (unsigned depth = table.depth; depth > 0; --depth) {
        const std::string bytes = read_page(number, depth == 1);
        const LmdbPage page(bytes, file_);
        const std::size_t place = page.place_of(key, table.has_integer_keys);
        if (depth > 1)
            number = page.child(place);
        else if (page.key(place) == key)
            return Row{page.flags(place), std::string(page.data(place))};
    }
    return std::nullopt;
}

// Keys must ascend, so a damaged tree cannot lead to one leaf over and over.
void LmdbFile::collect_keys(std::string_view page_bytes, unsigned depth,
                            std::vector<std::string>& keys) const {
    const LmdbPage page(page_bytes, file_);
    for (std::size_t i = 0; i < page.size(); ++i) {
        if (depth > 1) {
            collect_keys(read_page(page.child(i), depth == 2), depth - 1, keys);
            continue;
        }
        if (!keys.empty() && (page.key(i) <= keys.back() || page.key(i).size() != keys.back().size()))
            damaged("the values of a key are out of order");
        keys.emplace_back(page.key(i));
    }
}

}  // namespace strandline::blast
