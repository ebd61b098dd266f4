// BLAST's lists of taxa: -taxids and -taxidlist, and their negatives.
#pragma once
#include <optional>
#include <string>

#include "api/taxon_choice.hpp"
#include "program/arguments.hpp"

namespace strandline {

// `prefix` is empty or "negative_". The list may have no taxa.
[[nodiscard]] std::optional<TaxonList> taxon_list_of(const Arguments& arguments,
                                                     const std::string& prefix = "");

}  // namespace strandline
