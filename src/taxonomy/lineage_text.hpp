// Takes one lineage apart, in the spellings of the reference databases.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "taxonomy/taxon_source.hpp"

namespace strandline {

// From the top down, without the root, numbers or parents; none for "Unassigned". Throws input::BadInput.
[[nodiscard]] std::vector<TaxonRecord> taxa_of_lineage(std::string_view lineage);

// "p__" for "Phylum"; empty for a word that is no rank.
[[nodiscard]] std::string prefix_of_rank(std::string_view rank);

}  // namespace strandline
