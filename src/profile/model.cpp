#include "profile/model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "profile/columns.hpp"
#include "profile/context.hpp"
#include "profile/knob.hpp"
#include "scoring/karlin.hpp"
#include "scoring/pair_model.hpp"
#include "scoring/profile.hpp"
#include "scoring/statistics.hpp"

namespace strandline {
namespace {

constexpr Letter code_of(char letter) { return kProteinLetters.find(letter); }

// The pseudocounts are what the matrix expects of relatives of the residues that were seen.
Frequencies odds_with_pseudocounts(const ColumnCounts& column, double seen_share, const PairModel& pairs) {
    Frequencies odds{};
    if (column.is_empty()) {
        odds.fill(1);
        return odds;
    }
    for (int a = 0; a < kStandardResidues; ++a)
        if (column.residues[a] > 0)
            for (int b = 0; b < kStandardResidues; ++b) odds[b] += column.residues[a] * pairs.odds[a][b];
    for (int b = 0; b < kStandardResidues; ++b)
        odds[b] = std::lerp(odds[b], column.residues[b] / pairs.subject[b], seen_share);
    return odds;
}

Frequencies frequencies_of(Frequencies odds, const PairModel& pairs) {
    for (int b = 0; b < kStandardResidues; ++b)
        odds[b] *= std::lerp(kBackground[b], pairs.subject[b], KNOB(bg, 0));
    const double total = std::accumulate(odds.begin(), odds.end(), 0.0);
    for (double& share : odds) share /= total;
    return odds;
}

GapChances gap_chances(const ColumnCounts& column) {
    const double trust = (column.diversity - 1) * KNOB(gap_trust, 1);
    const auto chance = [&](double yes, double of, double usual, double prior) {
        return static_cast<float>((trust * yes + prior * usual) / (trust * of + prior));
    };
    const Steps& steps = column.steps;
    const double kOpen = KNOB(open, 0.02), kGoOn = KNOB(extend, 0.65), kOpenPrior = KNOB(open_prior, 5),
                 kGoOnPrior = KNOB(extend_prior, 2);
    return {chance(steps.insert, steps.from_residue, kOpen, kOpenPrior),
            chance(steps.remove, steps.from_residue, kOpen, kOpenPrior),
            chance(steps.insert_on, steps.insert + steps.insert_on, kGoOn, kGoOnPrior),
            chance(steps.remove_on, steps.from_deletion, kGoOn, kGoOnPrior)};
}

// `unknown` is the matrix's row for X, which has the scores of stops and of unknown letters.
ScoreRow scores_of(const Frequencies& frequencies, double lambda, const ScoreRow& unknown) {
    const auto score = [&](std::initializer_list<Letter> residues) {
        double share = 0, usual = 0;
        for (const Letter residue : residues) {
            share += frequencies[residue];
            usual += kBackground[residue];
        }
        return static_cast<int>(std::lround(
            std::clamp<double>(std::log(share / usual) / lambda, -kMaxProfileScore, kMaxProfileScore)));
    };
    ScoreRow row = unknown;
    for (Letter residue = 0; residue < kStandardResidues; ++residue) row[residue] = score({residue});
    row[code_of('B')] = score({code_of('N'), code_of('D')});
    row[code_of('J')] = score({code_of('I'), code_of('L')});
    row[code_of('Z')] = score({code_of('Q'), code_of('E')});
    row[kSelenocysteine] = row[kCysteine];
    return row;
}

}  // namespace

bool suits_profiles(const Scoring& scoring) {
    return scoring.matrix.alphabet == Alphabet::protein && scoring.gaps != kNoGaps &&
           StandardModel::find(scoring.matrix_name) != nullptr && find_statistics(scoring);
}

ProfileModel build_profile(const Sequence& query, const Scoring& scoring) {
    const PairModel& pairs = StandardModel::find(KNOB(b45, 0)   ? "BLOSUM45"
                                                 : KNOB(b50, 0) ? "BLOSUM50"
                                                                : scoring.matrix_name)
                                 ->pairs();
    const double lambda = ungapped_lambda(score_distribution(scoring.matrix, kBackground, kBackground));
    const std::uint32_t length = query.letters.size();
    const Family& family = query.family;
    const std::vector<ColumnCounts> columns = family.empty()
                                            ? count_columns(std::array{Relative{0, query.letters}}, length)
                                            : count_columns(family.relatives, length);
    ScoreRow unknown = scoring.matrix.rows[kAnyResidue];
    for (int& score : unknown) score = std::max(score, -kMaxProfileScore);
    ProfileModel model{std::vector<Frequencies>(length), std::vector<double>(length),
                       std::vector<Frequencies>(length, kBackground), std::vector<ScoreRow>(length, unknown),
                       std::vector<GapChances>(length)};
    std::vector<Prediction> predictions(length);
    for (std::uint32_t i = 0; i < length; ++i) {
        model.gaps[i] = gap_chances(columns[i]);
        model.observed[i] = columns[i].residues;
        model.observed_share[i] = 1 - 1 / (1 + (columns[i].diversity - 1) / KNOB(b, 12));
        predictions[i] = {odds_with_pseudocounts(columns[i], model.observed_share[i], pairs),
                          model.gaps[i].insert, model.gaps[i].remove};
    }
    if (family.frequencies.empty() && scoring.matrix_name == kContextMatrix && KNOB(use_net, 1))
        refine_by_context(columns, predictions);
    for (std::uint32_t i = 0; i < length; ++i) {
        model.gaps[i].insert = predictions[i].insert;
        model.gaps[i].remove = predictions[i].remove;
        if (family.frequencies.empty() && columns[i].is_empty()) continue;
        model.frequencies[i] =
            family.frequencies.empty() ? frequencies_of(predictions[i].odds, pairs) : family.frequencies[i];
        model.scores[i] = scores_of(model.frequencies[i], lambda, unknown);
    }
    return model;
}

}  // namespace strandline
