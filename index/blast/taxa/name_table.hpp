// Reads the names of taxa from BLAST's taxdb: sorted numbers with offsets (.bti), and the text (.btd).
#pragma once
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "index/blast/ids/cached_file.hpp"
#include "support/range.hpp"
#include "taxonomy/taxon_source.hpp"

namespace strandline::blast {

// Its records have no parents. May be used from several threads. Damage throws Fault::database.
class NameTable {
public:
    using Visitor = std::function<void(TaxonRecord&)>;

    NameTable(const std::string& index_path, const std::string& text_path);

    [[nodiscard]] std::uint64_t fingerprint() const;
    [[nodiscard]] std::optional<TaxonRecord> find(TaxonId id) const;
    void for_each(const Visitor& visit) const;  // Ascending.

private:
    [[nodiscard]] std::string bytes_at(const CachedFile& file, std::uint64_t offset,
                                       std::uint64_t count) const;
    [[nodiscard]] std::uint32_t number_at(std::uint64_t offset) const;
    void read(Range entries, const Visitor& visit) const;

    mutable std::mutex mutex_;  // Guards the cache.
    BlockCache cache_;
    CachedFile index_, text_;
    std::uint64_t count_ = 0;
};

}  // namespace strandline::blast
