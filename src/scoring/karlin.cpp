#include "scoring/karlin.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace strandline {
namespace {

// E[exp(lambda * score)] and its derivative in lambda.
struct Moment {
    double value = 0, slope = 0;
};

Moment moment(const ScoreDistribution& scores, double lambda) {
    // Downwards, so that a power can only underflow where its term no longer counts.
    const double step = std::exp(-lambda);
    double power = std::exp(lambda * scores.highest());
    Moment sum;
    for (int score = scores.highest(); score >= scores.lowest; --score, power *= step) {
        const double term = scores.chances[score - scores.lowest] * power;
        sum.value += term;
        sum.slope += term * score;
    }
    return sum;
}

int common_divisor(const ScoreDistribution& scores) {
    int divisor = 0;
    for (int score = scores.lowest; score <= scores.highest(); ++score)
        if (scores.chances[score - scores.lowest] > 0) divisor = std::gcd(divisor, score);
    return divisor;
}

ScoreDistribution divided(const ScoreDistribution& scores, int divisor) {
    ScoreDistribution result{scores.lowest / divisor, {}};
    for (std::size_t i = 0; i < scores.chances.size(); i += divisor)
        result.chances.push_back(scores.chances[i]);
    return result;
}

ScoreDistribution convolved(const ScoreDistribution& a, const ScoreDistribution& b) {
    ScoreDistribution sum{a.lowest + b.lowest, std::vector<double>(a.chances.size() + b.chances.size() - 1)};
    for (std::size_t j = 0; j < b.chances.size(); ++j)
        for (std::size_t i = 0; i < a.chances.size(); ++i) sum.chances[i + j] += a.chances[i] * b.chances[j];
    return sum;
}

// The sum over n of E[min(1, exp(lambda * S_n))] / n, where S_n is the score of n pairs. It stops where
// BLAST's does, so that the E-values print the same.
double ladder_series(const ScoreDistribution& scores, double lambda) {
    constexpr int kMaxTerms = 100;
    constexpr double kSmallestTerm = 1e-4;
    ScoreDistribution walk{0, {1}};
    double sum = 0, term = 1;
    for (int n = 1; n <= kMaxTerms && term > kSmallestTerm; ++n) {
        walk = convolved(walk, scores);
        term = 0;
        for (int score = walk.lowest; score <= walk.highest(); ++score)
            term += walk.chances[score - walk.lowest] * (score < 0 ? std::exp(lambda * score) : 1);
        term /= n;
        sum += term;
    }
    return sum;
}

// The scores have no common divisor. A walk that moves up or down by single steps has a closed form.
double karlin_k(const ScoreDistribution& scores, double lambda) {
    const double drift = moment(scores, lambda).slope, mean = moment(scores, 0).slope;
    const double lattice = 1 - std::exp(-lambda);
    if (scores.highest() == 1) return drift * lattice;
    if (scores.lowest == -1) return mean * mean / drift * lattice;
    return std::exp(-2 * ladder_series(scores, lambda)) / (drift * lattice);
}

ScoreDistribution trimmed(int lowest, std::vector<double> chances) {
    while (chances.size() > 1 && chances.back() == 0) chances.pop_back();
    const auto first =
        std::find_if(chances.begin(), chances.end() - 1, [](double chance) { return chance > 0; });
    lowest += first - chances.begin();
    chances.erase(chances.begin(), first);
    return {lowest, std::move(chances)};
}

}  // namespace

ScoreDistribution score_distribution(const ScoreMatrix& matrix, std::span<const double> query,
                                     std::span<const double> subject) {
    int lowest = 0, highest = 0;
    for (std::size_t a = 0; a < query.size(); ++a)
        for (std::size_t b = 0; b < subject.size(); ++b) {
            lowest = std::min(lowest, matrix.rows[a][b]);
            highest = std::max(highest, matrix.rows[a][b]);
        }
    std::vector<double> chances(highest - lowest + 1);
    for (std::size_t a = 0; a < query.size(); ++a)
        for (std::size_t b = 0; b < subject.size(); ++b)
            chances[matrix.rows[a][b] - lowest] += query[a] * subject[b];
    return trimmed(lowest, std::move(chances));
}

PairsByScore::PairsByScore(const ScoreMatrix& matrix, std::size_t letters) {
    const ScoreExtremes extremes = extremes_of(matrix.rows);
    lowest_ = extremes.lowest;
    pairs_.resize(extremes.highest - lowest_ + 1);
    for (std::size_t a = 0; a < letters; ++a)
        for (std::size_t b = 0; b < letters; ++b) pairs_[matrix.rows[a][b] - lowest_].emplace_back(a, b);
}

ScoreDistribution PairsByScore::distribution(std::span<const double> query,
                                             std::span<const double> subject) const {
    std::vector<double> chances(pairs_.size());
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
        double sum = 0;
        for (const auto& [a, b] : pairs_[i]) sum += query[a] * subject[b];
        chances[i] = sum;
    }
    return trimmed(lowest_, std::move(chances));
}

double ungapped_lambda(const ScoreDistribution& scores, double tolerance) {
    if (scores.highest() <= 0) return std::numeric_limits<double>::infinity();
    if (moment(scores, 0).slope > -1e-9) return 0;
    // The highest score's term alone is 1 here. The moment's logarithm is convex, so Newton's steps descend
    // to the root.
    double lambda = -std::log(scores.chances.back()) / scores.highest();
    for (int round = 0; round < 100; ++round) {
        const Moment at = moment(scores, lambda);
        if (std::abs(at.value - 1) < tolerance) break;
        const double step = std::log(at.value) * at.value / at.slope;
        lambda -= step;
        if (step < 1e-7 * lambda) break;
    }
    return std::max(lambda, 0.0);
}

std::optional<KarlinParameters> ungapped_parameters(const ScoreDistribution& scores) {
    constexpr std::size_t kMaxDistinctScores = 256;
    const double lambda = ungapped_lambda(scores);
    if (lambda == 0 || std::isinf(lambda)) return std::nullopt;
    const int divisor = common_divisor(scores);
    const ScoreDistribution reduced = divided(scores, divisor);
    if (reduced.chances.size() > kMaxDistinctScores) return std::nullopt;
    return KarlinParameters{lambda, karlin_k(reduced, lambda * divisor),
                            lambda * moment(scores, lambda).slope};
}

}  // namespace strandline
