// At the optimum of Yu and Altschul's problem the Lagrangian is stationary, which gives
//
//     odds[a][b] = row[a] * column[b] * standard_odds[a][b] ^ power.
//
// For a fixed power, the 40 factors follow from the compositions by scaling rows and columns in turn. The
// information rises with the power, which leaves a search in one variable and no linear system to solve.
#include "scoring/pair_fit.hpp"

#include <algorithm>
#include <cmath>

#include "support/sized_vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scoring/pair_fit.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace strandline::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kN = kStandardResidues;

// Each lane takes the same steps in the same order, none of them fused, so its width changes no bit.
using Tag = hn::CappedTag<double, 4>;
using Doubles = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr int kLanes = hn::MaxLanes(kTag);
static_assert(kN % kLanes == 0);

HWY_INLINE Doubles all(double value) { return hn::Set(kTag, value); }

// exp(power * x) for each x of a row: a short series for a small part of the power, squared again and again.
HWY_INLINE void exponentials(const Frequencies& logs, double power, int squarings, Frequencies& out) {
    constexpr int kVectors = kN / kLanes;
    constexpr std::array kTerms = {1 / 40320., 1 / 5040., 1 / 720., 1 / 120., 1 / 24.,
                                   1 / 6.,     1 / 2.,    1.,       1.};
    Doubles sums[kVectors];
#pragma GCC unroll 5
    for (int i = 0; i < kVectors; ++i) {
        const Doubles x = hn::Mul(hn::LoadU(kTag, &logs[i * kLanes]), all(power));
        sums[i] = all(1 / 362880.);
#pragma GCC unroll 9
        for (const double term : kTerms) sums[i] = hn::Add(hn::Mul(sums[i], x), all(term));
    }
    for (int round = 0; round < squarings; ++round)
#pragma GCC unroll 5
        for (Doubles& sum : sums) sum = hn::Mul(sum, sum);
    for (int i = 0; i < kVectors; ++i) hn::StoreU(sums[i], kTag, &out[i * kLanes]);
}

// The sum of the rows, weighted.
HWY_INLINE Frequencies weighted_rows(const PairTable& table, const Frequencies& weights) {
    Frequencies sums;
#pragma GCC unroll 5
    for (int b = 0; b < kN; b += kLanes) {
        Doubles sum = all(0);
#pragma GCC unroll 20
        for (int a = 0; a < kN; ++a)
            sum = hn::Add(sum, hn::Mul(all(weights[a]), hn::LoadU(kTag, &table[a][b])));
        hn::StoreU(sum, kTag, &sums[b]);
    }
    return sums;
}

// The pair frequencies row[a] * column[b] * kernel[a][b], for a symmetric kernel.
class ScaledKernel {
public:
    ScaledKernel(const PairTable& log_odds, const Frequencies& query, const Frequencies& subject)
        : log_odds_(log_odds), query_(query), subject_(subject), row_(query), column_(subject) {}

    void set_power(double power) {
        power_ = power;
        // No log-odds pass 16 in size, so the series gets less than 1/8.
        const int squarings = std::max(std::ilogb(power), 0) + 8;
        for (int a = 0; a < kN; ++a)
            exponentials(log_odds_[a], std::ldexp(power, -squarings), squarings, kernel_[a]);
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
        PairModel result{query_, subject_, {}, {}};
        Frequencies column_factors, column_logs;
        for (int b = 0; b < kN; ++b) column_logs[b] = std::log(column_factors[b] = column_[b] / subject_[b]);
        for (int a = 0; a < kN; ++a) {
            const double row_factor = row_[a] / query_[a], row_log = std::log(row_factor);
            for (int b = 0; b < kN; ++b) {
                result.odds[a][b] = kernel_[a][b] * (row_factor * column_factors[b]);
                result.log_odds[a][b] = power_ * log_odds_[a][b] + row_log + column_logs[b];
            }
        }
        return result;
    }

private:
    // Makes one side's sums exact. Returns the largest relative change.
    double rescale(Frequencies& factors, const Frequencies& wanted, const Frequencies& others) const {
        const Frequencies sums = weighted_rows(kernel_, others);
        Doubles change = all(0);
        for (int a = 0; a < kN; a += kLanes) {
            const Doubles factor = hn::Div(hn::LoadU(kTag, &wanted[a]), hn::LoadU(kTag, &sums[a]));
            change = hn::Max(change, hn::Abs(hn::Sub(hn::Div(hn::LoadU(kTag, &factors[a]), factor), all(1))));
            hn::StoreU(factor, kTag, &factors[a]);
        }
        return hn::GetLane(hn::MaxOfLanes(kTag, change));
    }

    const PairTable& log_odds_;
    const Frequencies &query_, &subject_;
    Frequencies row_, column_;
    PairTable kernel_{};
    double power_ = 0;
};

}  // namespace

std::optional<PairModel> fit(const FitProblem& problem) {
    const double information = problem.information;
    // A score's unit is about 0.01 nats, so few round otherwise than at the exact optimum. Near the largest
    // power, the information has all but reached its limit.
    constexpr double kTolerance = 2e-6, kMaxPower = 16;
    constexpr int kMaxSteps = 40;
    // The secant method on the logarithms of power and information, which lie nearly on a line.
    double slope = 2, step = std::log(information / problem.standard_information) / slope, log_power = 0,
           last_miss = 0;
    ScaledKernel kernel(problem.log_odds, problem.query, problem.subject);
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

}  // namespace strandline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strandline {

HWY_EXPORT(fit);

std::optional<PairModel> fit_pair_model(const FitProblem& problem) {
    return HWY_DYNAMIC_DISPATCH(fit)(problem);
}

}  // namespace strandline
#endif
