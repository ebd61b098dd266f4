// Turns a round's hits into the rows from which the next profile is made.
#pragma once
#include "align/pair_search.hpp"
#include "search/result.hpp"

namespace strandline {

// The columns of an alignment without its weak ends. An optimal alignment runs on past the relatives' common
// part whenever chance pays for it, and a profile that took those letters in would drift to their family.
[[nodiscard]] Interval firm_columns(const Alignment& alignment, const PairSearch& pair);

// Of the firm columns of an alignment with a protein query.
[[nodiscard]] Relative relative_of(const Hsp& hsp);

}  // namespace strandline
