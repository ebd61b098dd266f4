#include "align/local_alignments.hpp"

#include "align/reference.hpp"

namespace strandline {

PairAlignments local_alignments(const PairSearch& search) { return reference_alignments(search); }

}  // namespace strandline
