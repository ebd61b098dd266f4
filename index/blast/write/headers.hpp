// The headers of a sequence, as makeblastdb takes them from its title.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sequence/taxon_link.hpp"
#include "sequence/typed_id.hpp"

namespace strandline::blast::writing {

struct Header {
    std::vector<TypedId> ids;  // At least one. Their numbers fit NCBI's fields, and have no leading zeros.
    std::string text;
    TaxonId taxon = kNoTaxon;
    std::vector<TaxonId> further_taxa = {};  // None is kNoTaxon.
};
using Headers = std::vector<Header>;

// Each Ctrl-A begins another header. A title without an ID gets one from `ordinal`, which counts from 0.
// Throws Fault::input for an ID that -parse_seqids does not allow.
[[nodiscard]] Headers parsed_headers(std::string_view title, Alphabet alphabet, std::uint64_t ordinal,
                                     const TaxonLinks& taxa = {});

// One header, whose text is the whole title and whose ID is the sequence's number in its volume.
[[nodiscard]] Headers unparsed_headers(std::string_view title, std::uint32_t number,
                                       const TaxonLinks& taxa = {});

// Whether a local ID, or a name in a "gnl|" database, is stored as a number.
[[nodiscard]] bool is_stored_as_number(std::string_view name);

}  // namespace strandline::blast::writing
