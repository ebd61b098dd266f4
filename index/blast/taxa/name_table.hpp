// Reads the names of taxa from BLAST's taxdb: sorted numbers with offsets (.bti), and the text (.btd).
#pragma once
#include <functional>
#include <optional>
#include <string>

#include "index/blast/volume_file.hpp"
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
    void read(Range entries, const Visitor& visit) const;

    VolumeFile index_, text_;
    std::uint64_t count_ = 0;
};

}  // namespace strandline::blast
