// Finds the database that was made from a FASTA file, for callers that can only name the file.
#pragma once
#include <optional>
#include <string>

#include "support/error.hpp"

namespace strandline {

// Looks beside "db.fasta" for db.fasta.sdb, db.sdb, db.fasta.db and db.db. One is taken if it is no older
// than the file and has the same records: all those of a small file, and samples from all over a large one.
// `warn` hears why the others were not, unless one is.
[[nodiscard]] std::optional<std::string> find_packed_twin(const std::string& fasta, const MessageSink& warn);

}  // namespace strandline
