// Makes a query and its family of an alignment, by keeping the query's columns.
#pragma once
#include "profile/files/alignment_parser.hpp"
#include "sequence/sequence.hpp"

namespace strandline::input {

// The first relative is the query itself: the master, with each gap filled by the column's commonest
// residue. Rows without a letter in the query's columns are left out. Throws BadInput if the master or the
// columns are missing.
[[nodiscard]] Sequence query_of(WrittenAlignment alignment);

}  // namespace strandline::input
