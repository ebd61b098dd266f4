// A database that can be searched: a catalog of subjects, and their letters.
#pragma once
#include <cstdint>
#include <string>

#include "scan/chunk_source.hpp"

namespace strandline {

struct DatabaseInfo {
    std::string title;
    bool parse_ids = false;              // All of it was built by makeblastdb -parse_seqids.
    bool has_own_taxon_numbers = false;  // As in TaxonomyTraits, but known without opening the taxonomy.
};

class Database : public SubjectCatalog, public ChunkSource {
public:
    [[nodiscard]] const SubjectCatalog& catalog() const final { return *this; }

    [[nodiscard]] virtual const DatabaseInfo& info() const = 0;
    // Tells its content from that of other databases.
    [[nodiscard]] virtual std::uint64_t fingerprint() const = 0;
    [[nodiscard]] bool has_parsed_id(std::uint64_t /*subject*/) const override { return info().parse_ids; }
};

struct OpenOptions {
    std::uint64_t memory = 0;  // Bytes of the files that may be resident; 0 means what is available.

    [[nodiscard]] bool has_room_for(std::uint64_t bytes) const;
    // For what is looked up again and again.
    [[nodiscard]] std::uint64_t cache_bytes() const;
};

}  // namespace strandline
