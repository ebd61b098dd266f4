#include "scan/seeds/extension_rules.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scoring/karlin.hpp"

namespace strandline::seeds {
namespace {

// The defaults that blastn documents, so that alignments end where its users expect them to.
constexpr double kUngappedDropBits = 20, kTrialDropBits = 30, kFinalDropBits = 100, kTriggerBits = 27;
// Under megablast's linear gap costs a bit takes so much more score than without gaps.
constexpr double kLinearGapsFactor = 1.04;
// The diagonals that blastn and megablast want between two alignments. Linear gap costs or its long words
// tell that megablast is meant.
constexpr std::uint32_t kSeparation = 50, kMegablastSeparation = 6, kMegablastWord = 28;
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

std::uint32_t separation_for(GapCosts gaps, unsigned word_size) {
    if (gaps == kNoGaps) return 1;
    return gaps.open == 0 || word_size >= kMegablastWord ? kMegablastSeparation : kSeparation;
}

int whole_score(double score) { return static_cast<int>(std::clamp(score, 1.0, kLargestScore)); }

}  // namespace

ExtensionRules::ExtensionRules(const ScoreMatrix& matrix, GapCosts gaps, std::uint64_t database_letters,
                               unsigned word_size)
    : lambda_(lambda_for(matrix)),
      database_letters_(database_letters),
      uniform_match_(find_uniform_match(matrix)),
      separation_(separation_for(gaps, word_size)) {
    const auto drop = [&](double bits) { return whole_score(std::ceil(bits * std::numbers::ln2 / lambda_)); };
    ungapped_drop_ = drop(kUngappedDropBits);
    trial_drop_ = gaps == kNoGaps ? ungapped_drop_ : drop(kTrialDropBits);
    final_drop_ =
        gaps == kNoGaps ? ungapped_drop_ : drop(kFinalDropBits * (gaps.open == 0 ? kLinearGapsFactor : 1));
}

int ExtensionRules::score_of(double bits) const {
    return whole_score((bits * std::numbers::ln2 + std::log(kTypicalK)) / lambda_);
}

int ExtensionRules::trigger(std::uint32_t query_length) const {
    return std::min(score_of(kTriggerBits), promising(query_length));
}

int ExtensionRules::hopeful(std::uint32_t query_length, int threshold) const {
    const int least = promising(query_length);
    const int most = least + whole_score(kClearBits * std::numbers::ln2 / lambda_);
    return std::min(threshold, std::clamp(threshold / 4 * 3, least, most));
}

int ExtensionRules::promising(std::uint32_t query_length) const {
    return score_of(std::log2(1 + query_length * database_letters_ / kChanceAlignments));
}

}  // namespace strandline::seeds
