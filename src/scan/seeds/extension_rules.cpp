#include "scan/seeds/extension_rules.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scoring/karlin.hpp"
#include "scoring/statistics.hpp"

namespace strandline::seeds {
namespace {

constexpr double kTriggerBits = 27;  // As in blastn.
constexpr int kMegablastWord = 28;
constexpr double kChanceAlignments = 10;
// So much more leaves next to no chance alignments.
constexpr double kClearBits = 12;
// Karlin and Altschul's K varies little among schemes for DNA, and enters by its logarithm.
constexpr double kTypicalK = 0.41;
// Keeps a band's sums within 32 bits.
constexpr double kLargestScore = 1 << 24;

// For equally frequent bases. A scheme under which chance alignments grow for ever gets the least value.
double lambda_for(const ScoreMatrix& matrix) {
    constexpr std::array<double, kPlainBases> kEvenBases = {0.25, 0.25, 0.25, 0.25};
    const ScoreDistribution scores = score_distribution(matrix, kEvenBases, kEvenBases);
    if (scores.highest() <= 0) return 1;
    // Under very dear mismatches a drop is then a whole score, and is not rounded up for a trace more.
    constexpr double kTolerance = 1e-9;
    return std::max(ungapped_lambda(scores, kTolerance), 0.1 / scores.highest());
}

int find_uniform_match(const ScoreMatrix& matrix) {
    const int match = matrix.rows[0][0];
    for (std::size_t a = 0; a < kDnaLetters.size(); ++a)
        if (std::ranges::max(matrix.rows[a]) > match || (a < kPlainBases && matrix.rows[a][a] != match))
            return 0;
    return match;
}

std::uint32_t separation_for(GapCosts gaps, const SeedOptions& options) {
    if (gaps == kNoGaps) return 1;
    const bool is_megablast = gaps.open == 0 || options.word_size >= kMegablastWord;
    return options.tuning.separation.value_or(is_megablast ? kMegablastSeparation : kBlastnSeparation);
}

int whole_score(double score) { return static_cast<int>(std::clamp(score, 1.0, kLargestScore)); }

}  // namespace

ExtensionRules::ExtensionRules(const Scoring& scoring, std::uint64_t database_letters,
                               const SeedOptions& options)
    : lambda_(lambda_for(scoring.matrix)),
      database_letters_(database_letters),
      uniform_match_(find_uniform_match(scoring.matrix)),
      separation_(separation_for(scoring.gaps, options)),
      tries_every_seed_(options.tuning.tries_every_seed),
      trial_must_pass_(options.tuning.trial_must_pass) {
    // Bits become unscaled scores, rounded as BLAST does, so that alignments end where its users expect them
    // to.
    const auto without_gaps = [&](double bits) {
        return whole_score(std::ceil(bits * std::numbers::ln2 / lambda_ / scoring.scale) * scoring.scale);
    };
    const std::optional<Statistics> statistics = find_statistics(scoring);
    const auto with_gaps = [&](double bits) {
        if (scoring.gaps == kNoGaps) return ungapped_drop_;
        if (!statistics) return without_gaps(bits);
        return whole_score(std::floor(bits * std::numbers::ln2 / statistics->lambda) * scoring.scale);
    };
    ungapped_drop_ = without_gaps(options.drops.ungapped);
    trial_drop_ = with_gaps(options.drops.trial);
    final_drop_ = with_gaps(options.drops.final);
}

int ExtensionRules::score_of(double bits) const {
    return whole_score((bits * std::numbers::ln2 + std::log(kTypicalK)) / lambda_);
}

int ExtensionRules::trigger(std::uint32_t query_length) const {
    return tries_every_seed_ ? 1 : std::min(score_of(kTriggerBits), promising(query_length));
}

int ExtensionRules::hopeful(std::uint32_t query_length, int threshold) const {
    if (trial_must_pass_) return threshold;
    const int least = promising(query_length);
    const int most = least + whole_score(kClearBits * std::numbers::ln2 / lambda_);
    return std::min(threshold, std::clamp(threshold / 4 * 3, least, most));
}

int ExtensionRules::promising(std::uint32_t query_length) const {
    return score_of(std::log2(1 + query_length * database_letters_ / kChanceAlignments));
}

}  // namespace strandline::seeds
