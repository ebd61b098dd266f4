// blastdbcmd -entry and -entry_batch.
#pragma once
#include "api/source.hpp"
#include "program/arguments.hpp"
#include "program/console.hpp"
#include "support/output_file.hpp"

namespace strandline {

// Returns the IDs that were not found.
[[nodiscard]] std::vector<std::string> write_entries(const Arguments& arguments,
                                                     const std::vector<Source>& sources, OutputFile& out,
                                                     Console& console);

}  // namespace strandline
