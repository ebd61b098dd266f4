// Writes a BLAST database as NCBI's makeblastdb 2.12 does, in bounded memory but for a table of taxa.
#pragma once
#include <cstdint>

#include "index/blast/write/draft.hpp"
#include "index/blast/write/options.hpp"
#include "sequence/sequence.hpp"
#include "support/error.hpp"

namespace strandline::blast::writing {

struct DatabaseTotals {
    std::uint64_t sequences = 0;
    bool replaced_older = false;
};

// The files appear only when all are whole, and then none is left of an older database of the name. If there
// are no sequences, nothing is written. Throws Fault::input for IDs that may not be stored.
DatabaseTotals write_database(const SequenceStream& next, const DatabaseOptions& options,
                              const ReplacementCheck& check = nullptr, const MessageSink& warn = nullptr);

}  // namespace strandline::blast::writing
