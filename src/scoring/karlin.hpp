// The statistics of alignments without gaps (Karlin and Altschul 1990), for any letter frequencies.
#pragma once
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "scoring/scoring.hpp"

namespace strandline {

using Frequencies = std::array<double, kStandardResidues>;

// Of proteins in general (Robinson and Robinson 1991), in the order of the letters' codes.
inline constexpr Frequencies kBackground = {0.07805, 0.05129, 0.04487, 0.05364, 0.01925, 0.04264, 0.06295,
                                            0.07377, 0.02199, 0.05142, 0.09019, 0.05744, 0.02243, 0.03856,
                                            0.05203, 0.07120, 0.05841, 0.01330, 0.03216, 0.06441};

// The chance of each score for a random pair of letters.
struct ScoreDistribution {
    int lowest = 0;
    std::vector<double> chances;  // Of lowest, lowest + 1, ...; the first and the last are above 0.

    [[nodiscard]] int highest() const { return lowest + static_cast<int>(chances.size()) - 1; }
};

// The frequencies are those of the first letters of the alphabet, and each set adds up to 1.
[[nodiscard]] ScoreDistribution score_distribution(const ScoreMatrix& matrix, std::span<const double> query,
                                                   std::span<const double> subject);

// The positive root of E[exp(lambda * score)] = 1. It is 0 if the mean score is not negative, and infinite
// if no score is positive.
[[nodiscard]] double ungapped_lambda(const ScoreDistribution& scores);

struct UngappedParameters {
    double lambda, k, entropy;  // The entropy is in nats for each aligned pair.
};

// Empty unless lambda is positive and finite, or if K is too costly to compute.
[[nodiscard]] std::optional<UngappedParameters> ungapped_parameters(const ScoreDistribution& scores);

}  // namespace strandline
