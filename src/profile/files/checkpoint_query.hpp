// The query of a checkpoint, which is a Seq-entry of NCBI's.
#pragma once
#include "profile/files/asn_text.hpp"
#include "sequence/sequence.hpp"

namespace strandline {

// The title begins with the ID, unless that is a "Query_N", which BLAST gives to a header it did not parse.
[[nodiscard]] Sequence read_checkpoint_query(AsnTextReader& asn);

}  // namespace strandline
