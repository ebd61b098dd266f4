// A database that can be searched: a catalog of subjects, and their letters.
#pragma once
#include <cstdint>
#include <string>

#include "scan/chunk_source.hpp"

namespace strandline {

struct DatabaseInfo {
    std::string title;
    bool parse_ids = false;         // Built by makeblastdb -parse_seqids.
    std::uint64_t fingerprint = 0;  // Of the whole content.
};

class Database : public SubjectCatalog, public ChunkSource {
public:
    [[nodiscard]] const SubjectCatalog& catalog() const final { return *this; }

    [[nodiscard]] virtual const DatabaseInfo& info() const = 0;
};

struct OpenOptions {
    std::uint64_t memory = 0;  // Bytes of the files that may be resident; 0 means what is available.

    [[nodiscard]] bool has_room_for(std::uint64_t bytes) const;
};

}  // namespace strandline
