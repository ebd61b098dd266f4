// blastdbcmd -entry, -entry_batch, -taxids and -taxidlist.
#pragma once
#include "index/database.hpp"
#include "program/arguments.hpp"
#include "program/console.hpp"
#include "support/output_file.hpp"

namespace strandline {

// Commits `out`. As in BLAST, entries that are not found end the run only after the others were printed: each
// gets a message, of which the last is thrown as Fault::input.
void write_entries(const Arguments& arguments, const Database& database, OutputFile& out, Console& console);

}  // namespace strandline
