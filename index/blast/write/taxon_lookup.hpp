// Gives headers the taxa that a table has for their IDs, as NCBI's makeblastdb -taxid_map does.
#pragma once
#include <string>
#include <unordered_map>

#include "index/blast/write/headers.hpp"

namespace strandline::blast::writing {

// Holds the whole table in memory.
class TaxonLookup {
public:
    // Throws Fault::input.
    TaxonLookup(const std::string& path, Alphabet alphabet);

    // That of the first of its IDs that the table has, or kNoTaxon. Neither an ID's kind nor its version
    // counts, so the last row of an accession stands for all its versions.
    [[nodiscard]] TaxonId taxon_of(const Header& header) const;

private:
    std::unordered_map<std::string, TaxonId> taxa_;
};

}  // namespace strandline::blast::writing
