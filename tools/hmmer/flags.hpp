// Every flag of HMMER 3.3.2's jackhmmer, and what becomes of it here.
#pragma once
#include <vector>

#include "program/arguments.hpp"

namespace strandline {

// Those that are supported, those without effect, and those that are refused.
[[nodiscard]] std::vector<OptionGroup> jackhmmer_flags();

// Throws Fault::usage, with the reason, if one of the last was given.
void check_jackhmmer_flags(const Arguments& arguments);

}  // namespace strandline
