// BLAST's three ways to drop an alignment because better ones cover the same part of the query.
#pragma once
#include <vector>

#include "search/options.hpp"
#include "search/result.hpp"

namespace strandline {

// Applies options.culling_limit and options.best_hit to all the hits of a query, and leaves them sorted.
void winnow(QueryResult& result, const SearchOptions& options);

// Filters::best_of_subject, for the sorted alignments of one subject. The first always stays.
void drop_covered(std::vector<Hsp>& hsps, SearchMode mode);

}  // namespace strandline
