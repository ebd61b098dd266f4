// One alignment, laid out for reading as in BLAST's pairwise report.
#pragma once
#include <string>

#include "report/pieces.hpp"
#include "search/options.hpp"
#include "search/result.hpp"

namespace strandline {

// The scores and counts, then blocks of `line_length` columns, then two blank lines.
void append_alignment(std::string& out, const Hsp& hsp, const SearchOptions& options, unsigned line_length);

// The size of a section made of these.
[[nodiscard]] Section alignment_section(unsigned line_length);

}  // namespace strandline
