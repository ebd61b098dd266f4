// Makes a Scoring from what a user names. Values past the limits throw Fault::usage.
#pragma once
#include <optional>
#include <string>

#include "scoring/scoring.hpp"

namespace strandline {

// What is left out takes BLAST's default: BLOSUM62, or +2/-3 for DNA, and that scheme's gap costs.
struct ScoringChoice {
    std::optional<std::string> matrix = {};  // A built-in name, in any case, or a file in NCBI's layout.
    std::optional<int> match = {}, mismatch = {};
    // For DNA, 0 and 0 mean megablast's linear cost of match / 2 - mismatch a letter.
    std::optional<int> gap_open = {}, gap_extend = {};
    bool ungapped = false;
};

// `alphabet` is that of the alignments: protein for a translated search.
[[nodiscard]] Scoring make_scoring(Alphabet alphabet, const ScoringChoice& choice = {});

}  // namespace strandline
