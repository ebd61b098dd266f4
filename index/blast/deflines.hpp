// Decodes a record of a BLAST database's header file: a Blast-def-line-set in ASN.1's basic encoding.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sequence/alphabet.hpp"
#include "sequence/taxon_link.hpp"

namespace strandline::blast {

// One of the headers that a sequence has.
struct Defline {
    std::string id;  // A word that parse_seq_id reads; empty if makeblastdb left the ID in `text`.
    std::string text;
    std::vector<std::uint32_t> memberships;  // Bits, from the lowest of the first word on.
    TaxonId taxon = kNoTaxon;
    std::vector<TaxonId> further_taxa = {};  // The species of a multispecies protein. None is kNoTaxon.

    // Bits count from 1.
    [[nodiscard]] bool is_member(std::uint64_t bit) const {
        return (bit - 1) / 32 < memberships.size() &&
               (memberships[(bit - 1) / 32] >> (bit - 1) % 32 & 1) != 0;
    }
};

// Empty if the record is malformed.
[[nodiscard]] std::optional<std::vector<Defline>> decode_deflines(std::string_view record, Alphabet alphabet);
// The same, but quicker, since it leaves the IDs and texts empty.
[[nodiscard]] std::optional<std::vector<Defline>> decode_taxa(std::string_view record);

}  // namespace strandline::blast
