// Makes a query's profile from its family.
#pragma once
#include <vector>

#include "scoring/residue_counts.hpp"
#include "scoring/scoring.hpp"
#include "sequence/sequence.hpp"

namespace strandline {

// The chances that a gap opens after a position, and that one goes on there.
struct GapChances {
    float insert = 0, remove = 0, insert_on = 0, remove_on = 0;
};

// Each member has an entry for each position of the query.
struct ProfileModel {
    std::vector<Frequencies> observed;   // Weighted; all 0 where nothing was seen, as in a finished profile.
    std::vector<double> observed_share;  // Of `frequencies`. The rest is pseudocounts.
    std::vector<Frequencies> frequencies;
    std::vector<ScoreRow> scores;  // In the units of the matrix.
    std::vector<GapChances> gaps;
};

// Whether profiles can be made for it: a built-in matrix, with gap costs that have statistics.
[[nodiscard]] bool suits_profiles(const Scoring& scoring);

// A query without a family counts as its own only relative.
[[nodiscard]] ProfileModel build_profile(const Sequence& query, const Scoring& scoring);

}  // namespace strandline
