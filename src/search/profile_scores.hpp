// The significance of a profile's weak alignments, from the sum over their neighbours (docs/profiles.md).
#pragma once
#include "profile/path_sum.hpp"
#include "scoring/statistics.hpp"
#include "search/composition/corrector.hpp"

namespace strandline {

// The lowest E-value that an alignment may get, given that of its raw score. It never falls as that rises, so
// the scan's threshold and the cut to the top N lose nothing.
[[nodiscard]] double best_profile_evalue(double raw_evalue);
// Its inverse.
[[nodiscard]] double worst_raw_evalue(double profile_evalue);

// Changes the effective scores of a pair's alignments, which come best first and corrected for composition.
void weigh_by_sums(std::span<CorrectedAlignment> alignments, const PairSearch& pair, const PathSum& sums,
                   const QueryStatistics& of_query);

}  // namespace strandline
