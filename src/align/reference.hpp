// Local alignment by the plain recurrence: the reference for every fast kernel.
#pragma once
#include "align/pair_search.hpp"

namespace strandline {

// Returns 0 if either sequence is empty. Throws Fault::input if the score would pass 2^31 - 1.
[[nodiscard]] int reference_score(const Profile& query, Letters subject, GapCosts gaps);

// What every aligner must return, from a full matrix that is filled anew for each alignment. It ignores the
// regions.
//
// Ties:
// - Of the cells with the best score, an alignment ends at the first in the subject, then in the query.
// - Walking back, it takes a pair if it can, or else a run of query letters against a gap, or else a run of
//   subject letters against a gap. The run is the shortest, but the longest if opening a gap costs nothing.
// - It begins as soon as the score left is 0.
//
// Further alignments:
// - Each is the best that aligns no claimed pair of letters, as long as that reaches min_score.
// - An alignment's box is the rectangle that it spans. It claims the part of that which lies within
//   claim_reach of its path, and is returned unless it is_hidden.
// - An alignment that does not reach min_score with masked scores is dropped, and claims nothing. From then
//   on the best is sought with masked scores, and is returned as without_masks makes it.
[[nodiscard]] PairAlignments reference_alignments(const PairSearch& search,
                                                  std::size_t most_alignments = kMaxPairAlignments);

}  // namespace strandline
