// The table of subcommands, and the functions that run them.
#pragma once
#include "program/arguments.hpp"
#include "program/program.hpp"

namespace strandline {

[[nodiscard]] Commands all_commands();

void makedb_command(const Arguments& arguments, Session& session);
void align_command(const Arguments& arguments, Session& session);
void info_command(const Arguments& arguments, Session& session);
void get_command(const Arguments& arguments, Session& session);
void devices_command(const Arguments& arguments, Session& session);

}  // namespace strandline
