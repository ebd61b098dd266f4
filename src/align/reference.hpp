// Local alignment by the plain recurrence: the reference for every fast kernel.
#pragma once
#include "align/local_alignments.hpp"
#include "align/selection.hpp"
#include "scoring/scoring.hpp"

namespace strandline {

// Returns 0 if either sequence is empty. Throws Fault::input if the score would pass 2^31 - 1.
[[nodiscard]] int reference_score(const Profile& query, Letters subject, GapCosts gaps);

// What local_alignments must return, from a full matrix that is filled anew for each alignment. It ignores
// the regions, and defines the tie rule:
// - Of the cells with the best score, an alignment ends at the first in the subject, then in the query.
// - Walking back, it takes a pair if it can, or else the shortest run of query letters against a gap, or
//   else the shortest run of subject letters against a gap.
// - It begins as soon as the score left is 0.
[[nodiscard]] PairAlignments reference_alignments(const PairSearch& search, const PairCap& cap = {});

}  // namespace strandline
