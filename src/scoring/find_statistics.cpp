// Chooses the statistical parameters of a scoring scheme as BLAST does.
#include <algorithm>
#include <limits>

#include "scoring/karlin.hpp"
#include "scoring/parameter_tables.hpp"
#include "scoring/residue_counts.hpp"
#include "scoring/statistics.hpp"

namespace strandline {
namespace {

Statistics from_table(const PublishedParameters& row) {
    return {row.lambda, row.k, row.entropy, row.length_slope / row.lambda, row.length_intercept};
}

std::optional<Statistics> without_gaps(const ScoreMatrix& matrix, std::span<const double> frequencies) {
    const auto found = ungapped_parameters(score_distribution(matrix, frequencies, frequencies));
    if (!found) return std::nullopt;
    return Statistics{found->lambda, found->k, found->entropy, 1 / found->entropy};
}

// The intercepts follow from the slopes with and without gaps (Park, Sheetlin, Ma, Madden and Spouge 2012).
ChanceLengths chance_lengths(const ProteinParameters& gapped, const ProteinParameters& ungapped) {
    const auto trend = [&](double slope, double ungapped_slope) {
        return Trend{slope, 2 * gapped.karlin.gaps.first() * (ungapped_slope - slope),
                     2 * slope / gapped.karlin.lambda};
    };
    ChanceLengths lengths{trend(gapped.karlin.length_slope, ungapped.karlin.length_slope),
                          trend(gapped.variance_slope, ungapped.variance_slope),
                          trend(gapped.covariance_slope, ungapped.variance_slope)};
    lengths.mean.least = std::numeric_limits<double>::lowest();
    return lengths;
}

std::optional<Statistics> protein_statistics(const Scoring& scoring) {
    const MatrixParameters* matrix = find_matrix_parameters(scoring.matrix_name);
    if (!matrix) return std::nullopt;
    const ProteinParameters& ungapped = matrix->rows.front();
    if (scoring.gaps == kNoGaps) {
        std::optional<Statistics> statistics = without_gaps(scoring.matrix, kBackground);
        if (statistics) {
            statistics->edge_slope = ungapped.karlin.length_slope / statistics->lambda;
            statistics->edge_intercept = ungapped.karlin.length_intercept;
        }
        return statistics;
    }
    for (const ProteinParameters& row : matrix->rows) {
        if (row.karlin.gaps != scoring.gaps) continue;
        Statistics statistics = from_table(row.karlin);
        statistics.lengths = chance_lengths(row, ungapped);
        return statistics;
    }
    return std::nullopt;
}

std::optional<Statistics> ungapped_dna_statistics(const Scoring& scoring) {
    constexpr std::array<double, kPlainBases> kEvenBases = {0.25, 0.25, 0.25, 0.25};
    std::optional<Statistics> statistics = without_gaps(scoring.matrix, kEvenBases);
    if (!statistics) return std::nullopt;
    // The matrix holds scaled scores.
    statistics->lambda *= scoring.scale;
    statistics->scale = scoring.scale;
    const std::pair scores(scoring.match, scoring.mismatch);
    if (scores == std::pair(1, -1) || scores == std::pair(2, -3)) statistics->edge_intercept = -2;
    return statistics;
}

std::optional<Statistics> gapped_dna_statistics(const Scoring& scoring, const DnaParameters& scheme) {
    const int multiple = scoring.match / scheme.match;
    const auto scaled = [&](GapCosts gaps) {
        return GapCosts{gaps.open * multiple * scoring.scale, gaps.extend * multiple * scoring.scale};
    };
    const bool megablast = scoring.gaps.open == 0 &&
                           2 * scoring.gaps.extend == scoring.scale * (scoring.match - 2 * scoring.mismatch);
    for (const PublishedParameters& row : scheme.rows) {
        if (row.gaps.extend == 0 ? !megablast : scaled(row.gaps) != scoring.gaps) continue;
        Statistics statistics = from_table(row);
        statistics.lambda /= multiple;
        return statistics;
    }
    const GapCosts costly = scaled(scheme.as_if_ungapped);
    if (scoring.gaps.open < costly.open || scoring.gaps.extend < costly.extend) return std::nullopt;
    return ungapped_dna_statistics(scoring);
}

std::optional<Statistics> dna_statistics(const Scoring& scoring) {
    if (!scoring.matrix_name.empty() || scoring.match <= 0) return std::nullopt;
    if (scoring.gaps == kNoGaps) return ungapped_dna_statistics(scoring);
    const DnaParameters* scheme = find_dna_parameters(scoring.match, scoring.mismatch);
    if (!scheme) return std::nullopt;
    std::optional<Statistics> statistics = gapped_dna_statistics(scoring, *scheme);
    if (statistics) {
        statistics->scale = scoring.scale;
        statistics->score_step = scheme->score_step;
    }
    return statistics;
}

}  // namespace

std::optional<Statistics> find_statistics(const Scoring& scoring) {
    return scoring.matrix.alphabet == Alphabet::protein ? protein_statistics(scoring)
                                                        : dna_statistics(scoring);
}

}  // namespace strandline
