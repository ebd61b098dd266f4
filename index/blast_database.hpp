// Reads the sequences of an NCBI BLAST database: version 4 or 5, in one volume or several.
#pragma once
#include <optional>
#include <string>

#include "sequence/sequence.hpp"

namespace strandline {

struct BlastDatabase {
    Alphabet alphabet = Alphabet::protein;
    std::string title;
    std::string date;        // As makeblastdb wrote it in the first volume.
    bool parse_ids = false;  // Built with -parse_seqids, so that titles begin with BLAST's identifiers.
    std::uint64_t most_sequences = 0;  // Those of its volumes, of which an alias may select fewer.
    SequenceStream next;               // In the database's order; good for one pass.
};

// `prefix` is the path without .pin, .nin, .pal or .nal. Empty if there is no such database of that alphabet.
// With no alphabet given, a prefix that names one of each is refused. Damage, and an alias file that selects
// sequences in a way that is not supported, throw Fault::database, here or from `next`.
[[nodiscard]] std::optional<BlastDatabase> open_blast_database(const std::string& prefix,
                                                               std::optional<Alphabet> alphabet);

}  // namespace strandline
