// The index of accessions in version 5: one LMDB file (.pdb, .ndb) for all volumes of a database.
#pragma once
#include <map>

#include "index/blast/ids/lmdb_file.hpp"
#include "support/range.hpp"

namespace strandline::blast {

// Its ordinals count through its own volumes, whichever of them an alias takes.
class AccessionIndex {
public:
    AccessionIndex(std::string path, BlockCache& cache);

    // There are none without -parse_seqids, or if all IDs are GI numbers.
    [[nodiscard]] bool has_accessions() const { return accessions_.has_value(); }
    [[nodiscard]] std::uint64_t sequence_count() const { return sequence_count_; }
    // Empty if it knows no volume of that name. One that has another size means damage.
    [[nodiscard]] std::optional<Range> ordinals_of(const std::string& volume,
                                                   std::uint32_t sequence_count) const;
    // Case counts.
    [[nodiscard]] std::vector<std::uint32_t> find(std::string_view key) const;

private:
    [[nodiscard]] std::uint32_t number_of(std::string_view value) const;

    LmdbFile file_;
    std::optional<LmdbTable> accessions_;
    std::map<std::string, Range> volumes_;
    std::uint64_t sequence_count_ = 0;
};

}  // namespace strandline::blast
