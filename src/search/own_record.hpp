// SearchOptions::skips_self: whether a subject is the query itself.
#pragma once
#include "search/subject_candidates.hpp"

namespace strandline {

// It must have the query's letters too, since two assemblies both have a "contig_1".
[[nodiscard]] bool is_own_record(const SubjectCandidates& subject, const SearchContext& context);

}  // namespace strandline
