// NCBI's codes for residues, which its databases and its profiles use.
#pragma once
#include <string_view>

namespace strandline::blast {

// The residues in the order of their codes, NCBIstdaa. The first is the gap.
inline constexpr std::string_view kStoredResidues = "-ABCDEFGHIKLMNPQRSTVWXYZU*OJ";

}  // namespace strandline::blast
