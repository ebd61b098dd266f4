// ColabFold's A3M files: an alignment for each chain of a search, which ends in a NUL.
#pragma once
#include <span>

#include "server/colabfold/pairing.hpp"
#include "server/job.hpp"

namespace strandline::server::colabfold {

void write_unpaired(const JobPart& part, bool is_filtered, const ByteSink& out);

// Each alignment has its chain and then these rows. Without any, it is the chain alone.
void write_paired(const JobPart& part, std::span<const PairedRow> rows, const ByteSink& out);

}  // namespace strandline::server::colabfold
