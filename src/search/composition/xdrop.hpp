// Holds alignments to BLAST's rule that an extension ends once its score is too far below its best (X-drop).
// An optimal alignment knows no such limit: it joins two domains across any stretch that they can pay for.
#pragma once
#include <vector>

#include "align/alignment.hpp"
#include "scoring/profile.hpp"

namespace strandline {

struct DropRule {
    Profile query;  // With a matrix.
    Letters subject;
    GapCosts gaps;
    int max_drop;
    int least_part = max_drop / 2;  // A part that scores less is not extended.
};

// An alignment that keeps the rule stays as it is. Any other gives way to the extensions of its good parts.
// Returns them best first, without those that lie within a better one or share an end with it.
[[nodiscard]] std::vector<Alignment> within_drop(std::vector<Alignment> alignments, const DropRule& rule);

}  // namespace strandline
