// BLAST+'s programs as commands, from one table of its flags.
#pragma once
#include <string>

#include "program/arguments.hpp"
#include "program/program.hpp"
#include "search/options.hpp"

namespace strandline {

[[nodiscard]] Commands blast_commands();
// Every flag and its status, as docs/blast.md has them.
[[nodiscard]] std::string blast_flags_markdown();

// No refused flag reaches these.
void blast_search_command(SearchMode mode, const Arguments& arguments, Session& session);
void makeblastdb_command(const Arguments& arguments, Session& session);
void blastdbcmd_command(const Arguments& arguments, Session& session);

}  // namespace strandline
