// Bit scores and E-values as BLAST computes them. Scores are the engine's: scaled by Scoring::scale.
#pragma once
#include <cstdint>
#include <optional>

#include "scoring/scoring.hpp"

namespace strandline {

// Sizes and lengths count aligned letters: codons for a translated side.
struct SearchSpace {
    std::uint64_t letters = 0, sequences = 0;
    std::optional<double> effective = std::nullopt;  // BLAST's -searchsp.
};

// The Karlin-Altschul and Gumbel parameters of one scoring scheme.
struct Statistics {
    double lambda = 0, k = 0, entropy = 0;  // For unscaled scores.
};

// Empty if none are known for the scheme.
[[nodiscard]] std::optional<Statistics> find_statistics(const Scoring& scoring);

// The statistics of one query (or one frame of it) against one database. Cheap to copy.
class QueryStatistics {
public:
    QueryStatistics(const Statistics& statistics, std::uint32_t query_length, const SearchSpace& space);

    // Scores are fractional after a correction for composition. E never rises with the score.
    [[nodiscard]] double bits(double score) const;
    [[nodiscard]] double evalue(double score, std::uint32_t subject_length) const;

    // A score of at least 1 below which no subject of `shortest` to `longest` letters reaches `evalue`.
    // It is the lowest score that does if the two lengths are equal, and close to it otherwise.
    [[nodiscard]] int min_score(double evalue, std::uint32_t shortest, std::uint32_t longest) const;

    // As BLAST's reports print them.
    [[nodiscard]] std::uint32_t length_adjustment() const;
    [[nodiscard]] double effective_space() const;
};

}  // namespace strandline
