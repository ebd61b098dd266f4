#include "profile/model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "profile/context.hpp"
#include "scoring/karlin.hpp"
#include "scoring/profile.hpp"
#include "scoring/statistics.hpp"

namespace strandline {
namespace {

// These were chosen on SCOP domains (docs/profiles.md).
constexpr double kPseudocounts = 100;
// More finds more relatives, but unrelated proteins with like helices and strands then score too high.
constexpr double kWeightOfContext = 0.3;
// The optimal alignments that the network learnt from have fewer gaps than true ones.
constexpr float kGapFactor = 2, kMostGapChance = 0.3F;
constexpr double kUsualGoingOn = 0.65, kGoingOnPseudocounts = 2;
// Over so many positions to either side, no residue's odds may average more than this.
constexpr std::size_t kBiasReach = 20;
constexpr double kMostBias = 1.4;

constexpr Letter code_of(char letter) { return kProteinLetters.find(letter); }

Frequencies frequencies_of(const ColumnCounts& column, const ContextAdvice& advice, const PairModel& pairs) {
    Frequencies shares = column.odds(kPseudocounts, pairs);
    for (int a = 0; a < kStandardResidues; ++a)
        shares[a] *= kBackground[a] * std::exp(kWeightOfContext * advice.log_odds[a]);
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares) share /= total;
    return shares;
}

GapChances gap_chances(const ColumnCounts& column, const ContextAdvice& advice) {
    const auto going_on = [trust = column.diversity - 1](double yes, double of) {
        return static_cast<float>((trust * yes + kGoingOnPseudocounts * kUsualGoingOn) /
                                  (trust * of + kGoingOnPseudocounts));
    };
    const Steps& steps = column.steps;
    return {std::min(kGapFactor * advice.insert, kMostGapChance),
            std::min(kGapFactor * advice.remove, kMostGapChance),
            going_on(steps.insert_on, steps.insert + steps.insert_on),
            going_on(steps.remove_on, steps.from_deletion)};
}

// A stretch that favours a residue throughout, such as a coiled coil, would draw all proteins that are rich
// in it.
std::vector<Frequencies> without_bias(std::vector<Frequencies> frequencies) {
    const std::size_t length = frequencies.size();
    std::vector<double> sums(length + 1);
    for (int a = 0; a < kStandardResidues; ++a) {
        for (std::size_t i = 0; i < length; ++i)
            sums[i + 1] = sums[i] + frequencies[i][a] / kBackground[a] - 1;
        for (std::size_t i = 0; i < length; ++i) {
            const double excess =
                sums[std::min(length, i + kBiasReach + 1)] - sums[i - std::min(i, kBiasReach)];
            frequencies[i][a] /= std::max(1.0, (1 + excess / (2 * kBiasReach + 1)) / kMostBias);
        }
    }
    return frequencies;
}

// `unknown` has the scores of stops and of unknown letters.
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

// A position that tells nothing scores as X does, so that crossing many is not free.
std::vector<ScoreRow> scores_of(const std::vector<Frequencies>& frequencies, const ScoreMatrix& matrix) {
    const double lambda = ungapped_lambda(score_distribution(matrix, kBackground, kBackground));
    ScoreRow unknown = matrix.rows[kAnyResidue];
    for (int& score : unknown) score = std::max(score, -kMaxProfileScore);
    const auto is_usual = [](double share, double usual) { return std::abs(share / usual - 1) < 0.01; };
    const std::vector<Frequencies> unbiased = without_bias(frequencies);
    std::vector<ScoreRow> rows(frequencies.size(), unknown);
    for (std::size_t i = 0; i < rows.size(); ++i)
        if (!std::ranges::equal(frequencies[i], kBackground, is_usual))
            rows[i] = scores_of(unbiased[i], lambda, unknown);
    return rows;
}

}  // namespace

bool suits_profiles(const Scoring& scoring) {
    return scoring.matrix.alphabet == Alphabet::protein && scoring.gaps != kNoGaps &&
           StandardModel::find(scoring.matrix_name) != nullptr && find_statistics(scoring);
}

ProfileModel build_profile(const Sequence& query, const Scoring& scoring) {
    const Family& family = query.family;
    const std::uint32_t length = query.letters.size();
    const std::vector<ColumnCounts> columns =
        family.relatives.empty() ? count_columns(std::array{Relative{0, query.letters}}, length)
                                 : count_columns(family.relatives, length);
    const std::vector<ContextAdvice> advice = advice_of_context(columns);
    const PairModel& pairs = StandardModel::find(scoring.matrix_name)->pairs();
    ProfileModel model{
        std::vector<Frequencies>(length), std::vector<double>(length), family.frequencies, {}, {}};
    model.frequencies.resize(length, kBackground);
    for (std::uint32_t i = 0; i < length; ++i) {
        model.gaps.push_back(gap_chances(columns[i], advice[i]));
        if (!family.frequencies.empty() || columns[i].is_empty()) continue;
        model.observed[i] = columns[i].residues;
        model.observed_share[i] = columns[i].own_share(kPseudocounts);
        model.frequencies[i] = frequencies_of(columns[i], advice[i], pairs);
    }
    model.scores = scores_of(model.frequencies, scoring.matrix);
    return model;
}

}  // namespace strandline
