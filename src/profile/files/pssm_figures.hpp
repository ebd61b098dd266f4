// What BLAST's two files for a PSSM say about it besides its scores.
#pragma once
#include <vector>

#include "profile/model.hpp"
#include "scoring/karlin.hpp"

namespace strandline {

struct PssmFigures {
    std::vector<double> information;      // Of each position's frequencies against the background, in bits.
    std::vector<double> observed_weight;  // Of each position's counts, where the pseudocounts weigh 1.
    KarlinParameters gapped;              // Of the matrix, whose units the profile's scores have.
    // Against the background. All 0 for scores that have no statistics.
    KarlinParameters query_ungapped, profile_ungapped;
};

// Of the scores of some positions, at least one, against residues of the usual composition.
[[nodiscard]] ScoreDistribution background_distribution(std::span<const ScoreRow> rows);

[[nodiscard]] PssmFigures pssm_figures(const Sequence& query, const ProfileModel& model,
                                       const Scoring& scoring);

}  // namespace strandline
