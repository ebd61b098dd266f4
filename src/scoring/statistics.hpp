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
    // If given, E is a pair's chance times this. Otherwise each subject counts by its length, as in BLAST.
    std::optional<double> trials = std::nullopt;
};

// A quantity that grows in step with the unscaled score, from a least value.
struct Trend {
    double slope = 0, intercept = 0, least = 0;
};

// The lengths of a chance alignment on its two sequences, for Spouge's finite-size correction.
struct ChanceLengths {
    Trend mean, variance, covariance;
};

// The Karlin-Altschul and Gumbel parameters of one scoring scheme.
struct Statistics {
    double lambda = 0, k = 0, entropy = 0;  // For unscaled scores.
    // The length adjustment is edge_slope * ln(k * search space) + edge_intercept.
    double edge_slope = 0, edge_intercept = 0;
    // With these, E depends on the subject's length and not on the length adjustment.
    std::optional<ChanceLengths> lengths = std::nullopt;
    int scale = 1;
    int score_step =
        0;  // If not 0, E rounds an unscaled score down to a multiple of this, and bits to a whole one.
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

    [[nodiscard]] std::uint32_t query_length() const { return query_length_; }
    // As BLAST's reports print them.
    [[nodiscard]] std::uint32_t length_adjustment() const { return length_adjustment_; }
    [[nodiscard]] double effective_space() const { return effective_space_; }

private:
    [[nodiscard]] bool some_length_reaches(double evalue, int score, std::uint32_t shortest,
                                           std::uint32_t longest) const;

    Statistics statistics_;
    std::uint32_t query_length_, length_adjustment_;
    double database_letters_, effective_space_;
    std::optional<double> trials_;
};

}  // namespace strandline
