// Makes databases in NCBI's format.
#pragma once
#include "api/sequence_input.hpp"
#include "index/blast/write/database_writer.hpp"

namespace strandline {

using BlastDatabaseOptions = blast::writing::DatabaseOptions;
using BlastDatabaseTotals = blast::writing::DatabaseTotals;

// It replaces an older database of the name only when it is whole, and `check` hears beforehand of each file
// that this may remove. Until then the files of all volumes stay open.
inline BlastDatabaseTotals make_blast_database(const SequenceInput& input,
                                               const BlastDatabaseOptions& options,
                                               const blast::writing::ReplacementCheck& check = nullptr,
                                               const MessageSink& warn = nullptr) {
    return blast::writing::write_database(input.next, options, check, warn);
}

}  // namespace strandline
