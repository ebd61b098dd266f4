// The flags of psiblast and tblastn that make a search one with profiles. Each function throws Fault::usage.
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
