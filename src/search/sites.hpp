// SearchOptions::max_mismatches: turns a scan's candidates into sites, and says how many chance would give.
#pragma once
#include <vector>

#include "search/result.hpp"
#include "search/subject_candidates.hpp"

namespace strandline {

// All sites of a query are held in memory, so one that expects more than this by chance alone is refused.
inline constexpr double kMostChanceSites = 1e7;

// The sites with at most 0, 1 ... max_mismatches that the query would have in as many random letters as the
// subjects have. Throws Fault::usage beyond kMostChanceSites.
[[nodiscard]] std::vector<double> site_evalues(const Sequence& query, const SearchContext& context);

// Those that pass the filters, in no order.
[[nodiscard]] std::vector<Hsp> sites_of(const SubjectCandidates& subject, const SearchContext& context);

}  // namespace strandline
