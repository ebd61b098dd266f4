// The columns that tell what organisms a subject is from.
#pragma once
#include "report/columns.hpp"

namespace strandline::taxon_columns {

// BLAST's files have two words for a BLAST name or a superkingdom that is not known.
[[nodiscard]] constexpr bool is_unknown_group(std::string_view name) {
    return name == "-" || name == "unclassified";
}

using Append = void(std::string& out, const Row& row);

// Of the subject's first taxon.
Append staxid, ssciname, scomname, sblastname, sskingdom, slineage;
// Of all its taxa.
Append staxids, sscinames, scomnames, sblastnames, sskingdoms;

}  // namespace strandline::taxon_columns
