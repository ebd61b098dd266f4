// The order of hits and of their alignments.
#pragma once
#include <cstdint>
#include <vector>

#include "search/options.hpp"
#include "search/result.hpp"

namespace strandline {

// Joins the results of one query against separate parts of a database. The parts must have been searched
// with options_for_parts(options).
[[nodiscard]] QueryResult merge_parts(std::vector<QueryResult> parts, const SearchOptions& options);

[[nodiscard]] SearchOptions options_for_parts(SearchOptions options);

}  // namespace strandline
