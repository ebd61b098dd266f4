// The statistical parameters that NCBI publishes for BLAST's scoring schemes.
#pragma once
#include <span>
#include <string_view>

#include "scoring/scoring.hpp"

namespace strandline {

struct PublishedParameters {
    GapCosts gaps;
    double lambda, k, entropy;
    double length_slope, length_intercept;  // The mean length of a chance alignment, against its score.
};

struct ProteinParameters {
    PublishedParameters karlin;
    double variance_slope, covariance_slope;  // Of that alignment's lengths on the two sequences.
};

struct MatrixParameters {
    std::string_view name;
    GapCosts default_gaps;
    std::span<const ProteinParameters> rows;  // The first is for kNoGaps.
};

// A match and a mismatch score without a common divisor.
struct DnaParameters {
    int match, mismatch;
    GapCosts as_if_ungapped;  // From these costs up, gaps are too rare to change the statistics.
    int score_step;           // The parameters hold for multiples of this score.
    std::span<const PublishedParameters> rows;  // Gap costs 0 and 0 stand for megablast's.
};

[[nodiscard]] std::span<const MatrixParameters> matrix_parameters();
[[nodiscard]] std::span<const DnaParameters> dna_parameters();

// Null if there are none. The name is in upper case; the two scores may have a common divisor.
[[nodiscard]] const MatrixParameters* find_matrix_parameters(std::string_view name);
[[nodiscard]] const DnaParameters* find_dna_parameters(int match, int mismatch);

}  // namespace strandline
