// The subcommands whose options Python and the server take too. They come without `run`.
#pragma once
#include "program/command.hpp"

namespace strandline {

[[nodiscard]] Command makedb_table();
[[nodiscard]] Command search_table();
[[nodiscard]] Command classify_table();
[[nodiscard]] Command align_table();

}  // namespace strandline
