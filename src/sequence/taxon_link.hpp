// The taxa that a sequence is from.
#pragma once
#include <cstdint>
#include <vector>

namespace strandline {

using TaxonId = std::uint32_t;
inline constexpr TaxonId kNoTaxon = 0, kRootTaxon = 1;
inline constexpr TaxonId kMaxTaxon = 0x7fff'ffff;  // BLAST's are signed.

// Identical sequences may share one title, in which Ctrl-A separates their headers.
struct TaxonLink {
    std::uint32_t header = 0;  // The number of Ctrl-As before it.
    TaxonId taxon = kNoTaxon;
    friend bool operator==(TaxonLink, TaxonLink) = default;
};

// Empty if no header has a taxon. Otherwise each header in turn has its main taxon, which may be kNoTaxon,
// and then any further ones, which are not.
using TaxonLinks = std::vector<TaxonLink>;

}  // namespace strandline
