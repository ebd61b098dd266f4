// At the optimum of Yu and Altschul's problem the Lagrangian is stationary, which gives
//
//     odds[a][b] = row[a] * column[b] * standard_odds[a][b] ^ power.
//
// For a fixed power, the 40 factors follow from the compositions by scaling rows and columns in turn. The
// information rises with the power, which leaves a search in one variable and no linear system to solve.
#include "scoring/pair_model.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "scoring/embedded_tables.hpp"
#include "scoring/parameter_tables.hpp"

namespace strandline {
namespace {

constexpr int kN = kStandardResidues;

PairTable parse_triangle(std::string_view text) {
    while (text.starts_with('#')) text.remove_prefix(text.find('\n') + 1);
    PairTable table{};
    for (int a = 0; a < kN; ++a)
        for (int b = 0; b <= a; ++b) {
            text.remove_prefix(text.find_first_not_of(" \r\n"));
            const char* end = std::from_chars(text.data(), text.data() + text.size(), table[a][b]).ptr;
            text.remove_prefix(end - text.data());
            table[b][a] = table[a][b];
        }
    return table;
}

// The sum of the rows, weighted. Written so that it vectorises without changing the order of any sum.
Frequencies weighted_rows(const PairTable& table, const Frequencies& weights) {
    Frequencies sum{};
    for (int a = 0; a < kN; ++a)
#pragma GCC unroll 20
        for (int b = 0; b < kN; ++b) sum[b] += weights[a] * table[a][b];
    return sum;
}

// The pair frequencies row[a] * column[b] * kernel[a][b], for a symmetric kernel.
class ScaledKernel {
public:
    ScaledKernel(const PairTable& log_odds, const Frequencies& query, const Frequencies& subject)
        : log_odds_(log_odds), query_(query), subject_(subject), row_(query), column_(subject) {}

    void set_power(double power) {
        power_ = power;
        for (int a = 0; a < kN; ++a)
            for (int b = 0; b <= a; ++b) kernel_[a][b] = kernel_[b][a] = std::exp(power * log_odds_[a][b]);
    }

    // Scales until no factor changes by more than `tolerance`, relatively; false if that does not happen.
    bool balance(double tolerance) {
        constexpr int kMaxRounds = 2000;
        for (int round = 0; round < kMaxRounds; ++round) {
            rescale(row_, query_, column_);
            if (rescale(column_, subject_, row_) < tolerance) return true;
        }
        return false;
    }

    [[nodiscard]] double information() const {
        PairTable weighted;
        for (int a = 0; a < kN; ++a)
            for (int b = 0; b < kN; ++b) weighted[a][b] = kernel_[a][b] * log_odds_[a][b];
        const Frequencies scores = weighted_rows(weighted, row_);
        double sum = 0;
        for (int a = 0; a < kN; ++a)
            sum += power_ * column_[a] * scores[a] + query_[a] * std::log(row_[a] / query_[a]) +
                   subject_[a] * std::log(column_[a] / subject_[a]);
        return sum;
    }

    [[nodiscard]] PairModel model() const {
        PairModel result{query_, subject_, kernel_};
        Frequencies column_factors;
        for (int b = 0; b < kN; ++b) column_factors[b] = column_[b] / subject_[b];
        for (int a = 0; a < kN; ++a)
            for (int b = 0; b < kN; ++b) result.odds[a][b] *= row_[a] / query_[a] * column_factors[b];
        return result;
    }

private:
    // Makes one side's sums exact. Returns the largest relative change.
    double rescale(Frequencies& factors, const Frequencies& wanted, const Frequencies& others) const {
        const Frequencies sums = weighted_rows(kernel_, others);
        double change = 0;
        for (int a = 0; a < kN; ++a) {
            const double factor = wanted[a] / sums[a];
            change = std::max(change, std::abs(factors[a] / factor - 1));
            factors[a] = factor;
        }
        return change;
    }

    const PairTable& log_odds_;
    const Frequencies &query_, &subject_;
    Frequencies row_, column_;
    PairTable kernel_{};
    double power_ = 0;
};

}  // namespace

StandardModel::StandardModel(std::string_view matrix_name) : name_(matrix_name) {
    const PairTable targets = parse_triangle(embedded_table(std::string(matrix_name) + ".frequencies"));
    for (int a = 0; a < kN; ++a)
        pairs_.query[a] = pairs_.subject[a] = std::accumulate(targets[a].begin(), targets[a].end(), 0.0);
    for (int a = 0; a < kN; ++a)
        for (int b = 0; b < kN; ++b) {
            pairs_.odds[a][b] = targets[a][b] / (pairs_.query[a] * pairs_.subject[b]);
            log_odds_[a][b] = std::log(pairs_.odds[a][b]);
            information_ += targets[a][b] * log_odds_[a][b];
        }
}

const StandardModel* StandardModel::find(std::string_view matrix_name) {
    static const std::vector<StandardModel> models = [] {
        std::vector<StandardModel> all;
        for (const MatrixParameters& matrix : matrix_parameters()) all.push_back(StandardModel(matrix.name));
        return all;
    }();
    const auto found = std::ranges::find(models, matrix_name, &StandardModel::name_);
    return found == models.end() ? nullptr : &*found;
}

std::optional<PairModel> StandardModel::fit(const Frequencies& query, const Frequencies& subject,
                                            double information) const {
    // A score's unit is about 0.01 nats, so few round otherwise than at the exact optimum. Near the largest
    // power, the information has all but reached its limit.
    constexpr double kTolerance = 2e-6, kMaxPower = 16;
    constexpr int kMaxSteps = 40;
    // The secant method on the logarithms of power and information, which lie nearly on a line.
    double slope = 2, step = std::log(information / information_) / slope, log_power = 0, last_miss = 0;
    ScaledKernel kernel(log_odds_, query, subject);
    for (int steps = 0; steps < kMaxSteps; ++steps) {
        log_power += step;
        if (log_power > std::log(kMaxPower)) break;
        kernel.set_power(std::exp(log_power));
        if (!kernel.balance(kTolerance)) break;
        const double miss = std::log(information / kernel.information());
        if (std::abs(miss) < kTolerance) return kernel.model();
        if (steps > 0) slope = std::clamp((last_miss - miss) / step, 0.01, 4.0);
        step = std::clamp(miss / slope, -0.5, 0.5);
        last_miss = miss;
    }
    return std::nullopt;
}

}  // namespace strandline
