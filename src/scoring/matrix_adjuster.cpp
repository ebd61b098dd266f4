#include "scoring/matrix_adjuster.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "scoring/karlin.hpp"

namespace strandline {
namespace {

// The constants of this file are BLAST's (Altschul and others 2005).
constexpr double kPseudocounts = 20;
constexpr double kInformation = 0.44;  // Nats for each aligned pair, whatever the matrix.
constexpr double kLeastRescaling = 0.5;

constexpr Letter code(char letter) { return kProteinLetters.find(letter); }

// The residues behind B, J and Z, whose codes follow the standard ones and precede X.
constexpr std::array<std::array<Letter, 2>, 3> kAmbiguous = {
    {{code('D'), code('N')}, {code('I'), code('L')}, {code('E'), code('Q')}}};
static_assert(kProteinLetters.substr(kStandardResidues, kAmbiguous.size() + 1) == "BJZX");

using RealMatrix = std::array<std::array<double, kAnyResidue + 1>, kAnyResidue + 1>;

// The square of a metric: the divergence of Jensen and Shannon.
double divergence(const Frequencies& first, const Frequencies& second) {
    double sum = 0;
    for (int a = 0; a < kStandardResidues; ++a)
        for (const double frequency : {first[a], second[a]})
            if (frequency > 0) sum += frequency * std::log(2 * frequency / (first[a] + second[a]));
    return std::max(0.0, sum / 2);
}

bool ruled_by_two_residues(const SequenceComposition& sequence) {
    Frequencies frequencies = sequence.counts.frequencies();
    std::ranges::partial_sort(frequencies, frequencies.begin() + 2, std::greater());
    return sequence.length > 50 && frequencies[0] + frequencies[1] > 0.4;
}

// Adjustment does not help sequences of unlike lengths whose compositions depart from the standard in unlike
// directions.
bool better_rescaled(const SequenceComposition& query, const SequenceComposition& subject,
                     const Frequencies& standard) {
    constexpr double kLengthRatio = 3, kDistance = 0.16, kCosineOf70Degrees = 0.3420201433;
    const auto [shorter, longer] = std::minmax(query.length, subject.length);
    if (longer <= kLengthRatio * shorter) return false;
    const Frequencies first = query.counts.frequencies(), second = subject.counts.frequencies();
    const double between = divergence(first, second);
    if (between <= kDistance * kDistance) return false;
    if (ruled_by_two_residues(query) || ruled_by_two_residues(subject)) return false;
    const double to_first = divergence(first, standard), to_second = divergence(second, standard);
    return to_first + to_second - between < 2 * std::sqrt(to_first * to_second) * kCosineOf70Degrees;
}

// For every letter before X.
RealMatrix odds_with_ambiguous(const PairModel& model) {
    RealMatrix odds{};
    for (int a = 0; a < kStandardResidues; ++a) std::ranges::copy(model.odds[a], odds[a].begin());
    for (int both = kStandardResidues; both < kAnyResidue; ++both) {
        const auto [one, other] = kAmbiguous[both - kStandardResidues];
        const double row_share = model.query[one] / (model.query[one] + model.query[other]);
        const double column_share = model.subject[one] / (model.subject[one] + model.subject[other]);
        for (int b = 0; b < both; ++b)
            odds[both][b] = row_share * odds[one][b] + (1 - row_share) * odds[other][b];
        for (int a = 0; a <= both; ++a)
            odds[a][both] = column_share * odds[a][one] + (1 - column_share) * odds[a][other];
    }
    return odds;
}

// An X never scores above -1.
void add_unknown_residue(RealMatrix& scores, const Frequencies& query, const Frequencies& subject) {
    for (int known = 0; known <= kAnyResidue; ++known) {
        double in_query = 0, in_subject = 0;
        for (int a = 0; a < kStandardResidues; ++a) {
            in_query += query[a] * scores[a][known];
            in_subject += subject[a] * scores[known][a];
        }
        scores[known][kAnyResidue] = std::min(-1.0, in_subject);
        scores[kAnyResidue][known] = std::min(-1.0, in_query);
    }
}

int rounded(double score) { return static_cast<int>(score + std::copysign(0.5, score)); }

void copy_letter(ScoreMatrix& matrix, Letter from, Letter to) {
    matrix.rows[to] = matrix.rows[from];
    for (ScoreRow& row : matrix.rows) row[to] = row[from];
}

}  // namespace

std::optional<MatrixAdjuster> MatrixAdjuster::create(const Scoring& scoring) {
    const StandardModel* model = StandardModel::find(scoring.matrix_name);
    if (!model) return std::nullopt;
    return MatrixAdjuster(*model, scoring.matrix);
}

MatrixAdjuster::MatrixAdjuster(const StandardModel& model, const ScoreMatrix& standard)
    : model_(&model),
      nats_(ungapped_lambda(score_distribution(standard, kBackground, kBackground)) / kAdjustedScale),
      stop_score_(standard.rows[kStop][0] * kAdjustedScale),
      two_stops_score_(standard.rows[kStop][kStop] * kAdjustedScale),
      unrounded_(scores(model.pairs(), 1, kBackground, kBackground)) {}

AdjustedMatrix MatrixAdjuster::adjust(const SequenceComposition& query,
                                      const SequenceComposition& subject) const {
    const Frequencies& standard = model_->pairs().query;
    if (!better_rescaled(query, subject, standard)) {
        const std::optional<PairModel> fitted =
            model_->fit(query.counts.frequencies(kPseudocounts, standard),
                        subject.counts.frequencies(kPseudocounts, standard), kInformation);
        if (fitted) return {scores(*fitted, 1, fitted->query, fitted->subject), false};
    }
    return {rescaled(query.counts.frequencies(), subject.counts.frequencies()), true};
}

ScoreMatrix MatrixAdjuster::rescaled(const Frequencies& query, const Frequencies& subject) const {
    const double ratio = ungapped_lambda(score_distribution(unrounded_, query, subject)) / nats_;
    return scores(model_->pairs(), std::clamp(ratio, kLeastRescaling, 1.0), query, subject);
}

ScoreMatrix MatrixAdjuster::scores(const PairModel& model, double factor, const Frequencies& query,
                                   const Frequencies& subject) const {
    RealMatrix real = odds_with_ambiguous(model);
    const double per_nat = factor / nats_;
    for (int a = 0; a < kAnyResidue; ++a)
        for (int b = 0; b < kAnyResidue; ++b)
            real[a][b] =
                (std::max(a, b) < kStandardResidues ? model.log_odds[a][b] : std::log(real[a][b])) * per_nat;
    add_unknown_residue(real, query, subject);

    ScoreMatrix matrix;
    for (int a = 0; a <= kAnyResidue; ++a) {
        std::ranges::transform(real[a], matrix.rows[a].begin(), rounded);
        matrix.rows[a][kStop] = matrix.rows[kStop][a] = stop_score_;
    }
    matrix.rows[kStop][kStop] = two_stops_score_;
    copy_letter(matrix, kCysteine, kSelenocysteine);
    copy_letter(matrix, kAnyResidue, code('O'));
    return matrix;
}

}  // namespace strandline
