#include "profile/files/pssm_figures.hpp"

#include <cmath>

#include "scoring/statistics.hpp"

namespace strandline {
namespace {

constexpr double kMostObservedShare = 0.999;  // Keeps the weight finite.

KarlinParameters against_background(std::span<const ScoreRow> rows) {
    if (rows.empty()) return {};
    return ungapped_parameters(background_distribution(rows)).value_or(KarlinParameters{});
}

double information_of(const Frequencies& frequencies) {
    double bits = 0;
    for (int letter = 0; letter < kStandardResidues; ++letter)
        if (frequencies[letter] > 0)
            bits += frequencies[letter] * std::log2(frequencies[letter] / kBackground[letter]);
    return std::max(bits, 0.0);
}

}  // namespace

ScoreDistribution background_distribution(std::span<const ScoreRow> rows) {
    int lowest = rows[0][0], highest = lowest;
    for (const ScoreRow& row : rows) {
        const auto [least, most] = std::ranges::minmax(std::span(row).first<kStandardResidues>());
        lowest = std::min(lowest, least);
        highest = std::max(highest, most);
    }
    ScoreDistribution scores{lowest, std::vector<double>(highest - lowest + 1)};
    for (const ScoreRow& row : rows)
        for (int letter = 0; letter < kStandardResidues; ++letter)
            scores.chances[row[letter] - lowest] += kBackground[letter] / rows.size();
    return scores;
}

PssmFigures pssm_figures(const Sequence& query, const ProfileModel& model, const Scoring& scoring) {
    PssmFigures figures;
    std::vector<ScoreRow> query_rows;
    for (std::size_t position = 0; position < query.letters.size(); ++position) {
        query_rows.push_back(scoring.matrix.rows[query.letters[position]]);
        figures.information.push_back(information_of(model.frequencies[position]));
        const double share = std::min(model.observed_share[position], kMostObservedShare);
        figures.observed_weight.push_back(share / (1 - share));
    }
    const Statistics gapped = find_statistics(scoring).value_or(Statistics{});
    figures.gapped = {gapped.lambda, gapped.k, gapped.entropy};
    figures.query_ungapped = against_background(query_rows);
    figures.profile_ungapped = against_background(model.scores);
    return figures;
}

}  // namespace strandline
