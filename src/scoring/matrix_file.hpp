// Reads score matrices in NCBI's layout: a line of column letters, then a letter and its scores on each line.
#pragma once
#include <string>
#include <string_view>

#include "scoring/scoring.hpp"

namespace strandline {

// Rows are the query's letters, and '#' starts a comment. The 20 amino acids, or the 4 bases, must be there.
// Of the other letters that are left out, U scores as C, O as X and * as the lowest score; an ambiguous
// letter scores the rounded mean over those that it stands for. Throws Fault::input, naming `source` and the
// line.
[[nodiscard]] ScoreMatrix parse_matrix(std::string_view text, Alphabet alphabet, const std::string& source);

[[nodiscard]] ScoreMatrix read_matrix(const std::string& path, Alphabet alphabet);

}  // namespace strandline
