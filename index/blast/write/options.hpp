// What kind of BLAST database to write.
#pragma once
#include <cstdint>
#include <optional>
#include <string>

#include "sequence/alphabet.hpp"
#include "sequence/taxon_link.hpp"

namespace strandline::blast::writing {

struct DatabaseOptions {
    static constexpr std::uint64_t kUsualFileBytes = 1'000'000'000;
    static constexpr std::uint64_t kMostFileBytes = 0xffff'ffff;  // Offsets have 32 bits.

    std::string name;  // The files' path without their extensions.
    Alphabet alphabet = Alphabet::protein;
    std::string title = {};
    std::uint32_t version = 5;  // Or 4.
    bool parse_ids = false, hash_index = false;
    // A new volume begins where a file would reach this size. A single sequence may exceed it.
    std::uint64_t file_bytes = kUsualFileBytes;
    // Either replaces the main taxon of every header.
    TaxonId taxon = kNoTaxon;
    std::optional<std::string> taxon_map = std::nullopt;  // The path of a table of parsed IDs and their taxa.
};

}  // namespace strandline::blast::writing
