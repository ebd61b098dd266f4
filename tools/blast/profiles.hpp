// Profiles in psiblast and tblastn. Flags that do not go together throw Fault::usage.
#pragma once
#include <optional>
#include <string>

#include "api/sequence_input.hpp"
#include "program/arguments.hpp"
#include "search/options.hpp"

namespace strandline {

// That of -in_msa or -in_pssm, which stands for -query.
[[nodiscard]] std::optional<std::string> profile_file(const Arguments& arguments);

[[nodiscard]] ProfileInputOptions master_of(const Arguments& arguments);

[[nodiscard]] Rounds rounds_of(const Arguments& arguments);

}  // namespace strandline
