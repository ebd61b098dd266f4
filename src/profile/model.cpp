#include "profile/model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "profile/columns.hpp"
#include "profile/knob.hpp"
#include "scoring/karlin.hpp"
#include "scoring/pair_model.hpp"
#include "scoring/profile.hpp"
#include "scoring/statistics.hpp"

namespace strandline {
namespace {

constexpr Letter code_of(char letter) { return kProteinLetters.find(letter); }

// The matrix's prediction from the residues that were seen, mixed with those.
Frequencies with_pseudocounts(const Frequencies& seen, double seen_share, const PairModel& pairs) {
    Frequencies odds{};
    for (int a = 0; a < kStandardResidues; ++a)
        if (seen[a] > 0)
            for (int b = 0; b < kStandardResidues; ++b) odds[b] += seen[a] * pairs.odds[a][b];
    Frequencies mixed;
    for (int b = 0; b < kStandardResidues; ++b)
        mixed[b] = std::lerp(odds[b], seen[b] / pairs.subject[b], seen_share) * kBackground[b];
    const double total = std::accumulate(mixed.begin(), mixed.end(), 0.0);
    for (double& share : mixed) share /= total;
    return mixed;
}

GapChances gap_chances(const Column& column) {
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
    const std::vector<Column> columns = family.empty()
                                            ? count_columns(std::array{Relative{0, query.letters}}, length)
                                            : count_columns(family.relatives, length);
    ScoreRow unknown = scoring.matrix.rows[kAnyResidue];
    for (int& score : unknown) score = std::max(score, -kMaxProfileScore);
    ProfileModel model{std::vector<Frequencies>(length), std::vector<double>(length),
                       std::vector<Frequencies>(length, kBackground), std::vector<ScoreRow>(length, unknown),
                       std::vector<GapChances>(length)};
    for (std::uint32_t i = 0; i < length; ++i) {
        const Column& column = columns[i];
        model.gaps[i] = gap_chances(column);
        if (!family.frequencies.empty()) {
            model.frequencies[i] = family.frequencies[i];
        } else if (!column.is_empty()) {
            model.observed[i] = column.residues;
            model.observed_share[i] = 1 - KNOB(a, 1) / (1 + (column.diversity - 1) / KNOB(b, 12));
            model.frequencies[i] = with_pseudocounts(column.residues, model.observed_share[i], pairs);
        } else {
            continue;
        }
        model.scores[i] = scores_of(model.frequencies[i], lambda, unknown);
    }
    return model;
}

}  // namespace strandline
