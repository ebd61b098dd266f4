// The table of commands, written out for people and for the shell.
#pragma once
#include <string>

#include "program/command.hpp"

namespace strandline {

[[nodiscard]] std::string overview(const Commands& commands);
[[nodiscard]] std::string help(const Command& command);

// BLAST's -h and -version, in the shapes that pipelines parse.
[[nodiscard]] std::string blast_usage(const Command& command);
[[nodiscard]] std::string blast_version(const Command& command);

[[nodiscard]] std::string man_page(const Commands& commands);
[[nodiscard]] std::string bash_completion(const Commands& commands);
// The commands of the native dialect, as docs/options.md has them.
[[nodiscard]] std::string markdown_reference(const Commands& commands);

}  // namespace strandline
