// One alignment, laid out for reading as in BLAST's pairwise report.
#pragma once
#include <string>

#include "search/options.hpp"
#include "search/result.hpp"

namespace strandline {

// The scores and counts, then blocks of `line_length` columns, then two blank lines.
[[nodiscard]] std::string alignment_text(const Hsp& hsp, const SearchOptions& options, unsigned line_length);

}  // namespace strandline
