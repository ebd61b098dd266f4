// The statistics of alignments without gaps (Karlin and Altschul 1990), for any letter frequencies.
#pragma once
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "scoring/scoring.hpp"

namespace strandline {

// The chance of each score for a random pair of letters.
struct ScoreDistribution {
    int lowest = 0;
    std::vector<double> chances;  // Of lowest, lowest + 1, ...; the first and the last are above 0.

    [[nodiscard]] int highest() const { return lowest + static_cast<int>(chances.size()) - 1; }
};

// The frequencies are those of the first letters of the alphabet, and each set adds up to 1.
[[nodiscard]] ScoreDistribution score_distribution(const ScoreMatrix& matrix, std::span<const double> query,
                                                   std::span<const double> subject);

// Gives the same for many pairs of frequencies, to the last bit and in less time.
class PairsByScore {
public:
    // Of the first `letters` of the alphabet.
    PairsByScore(const ScoreMatrix& matrix, std::size_t letters);

    [[nodiscard]] ScoreDistribution distribution(std::span<const double> query,
                                                 std::span<const double> subject) const;

private:
    int lowest_ = 0;
    std::vector<std::vector<std::pair<Letter, Letter>>> pairs_;  // That score lowest_, lowest_ + 1, ...
};

// The positive root of E[exp(lambda * score)] = 1. It is 0 if the mean score is not negative, and infinite
// if no score is positive. The search ends early where the left side exceeds 1 by less than `tolerance`.
[[nodiscard]] double ungapped_lambda(const ScoreDistribution& scores, double tolerance = 0);

struct KarlinParameters {
    double lambda = 0, k = 0, entropy = 0;  // The entropy is in nats for each aligned pair.
};

// Empty unless lambda is positive and finite, or if K is too costly to compute.
[[nodiscard]] std::optional<KarlinParameters> ungapped_parameters(const ScoreDistribution& scores);

}  // namespace strandline
