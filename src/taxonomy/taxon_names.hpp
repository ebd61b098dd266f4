// Finds the taxon that a user means.
#pragma once
#include <string>
#include <string_view>

#include "taxonomy/taxonomy.hpp"

namespace strandline {

// A number is taken as it is. A name may be in any case, and a scientific one goes before any other. Throws
// Fault::usage, beginning with `place`, with the near names if it is unknown and the choices if it is
// ambiguous.
[[nodiscard]] TaxonId taxon_meant(const Taxonomy& taxonomy, std::string_view word, const std::string& place);

}  // namespace strandline
