// The columns that tell what organisms a subject is from.
#pragma once
#include "report/columns.hpp"

namespace strandline::taxon_columns {

using Append = void(std::string& out, const Row& row);

// Of the subject's first taxon.
Append staxid, ssciname, scomname, sblastname, sskingdom, slineage;
// Of all its taxa.
Append staxids, sscinames, scomnames, sblastnames, sskingdoms;

}  // namespace strandline::taxon_columns
