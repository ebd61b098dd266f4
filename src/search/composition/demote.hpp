// CompositionMode::demote: keeps an alignment, and lowers its score by as much as its composition explains.
#pragma once
#include <algorithm>
#include <array>

#include "align/pair_search.hpp"
#include "scoring/karlin.hpp"
#include "scoring/residue_counts.hpp"

namespace strandline {

inline constexpr double kCopyShare = 0.9;

// Whoever searches with a sequence wants its copies, whatever it is made of.
[[nodiscard]] inline bool is_copy(std::uint32_t identities, const PairSearch& pair) {
    return identities >= kCopyShare * std::min(pair.query.length(), pair.subject->length());
}

class Demoter {
public:
    explicit Demoter(const ScoreMatrix& matrix);

    // From 0 to the alignment's own score. It reads the aligned letters only. The query has statistics, and
    // the matrix or scores by position in its units.
    [[nodiscard]] double effective_score(const Alignment& alignment, const PairSearch& pair) const;

private:
    [[nodiscard]] ScoreDistribution distribution_by_position(const Profile& query,
                                                             const Frequencies& subject) const;
    [[nodiscard]] bool surely_unbiased(const Frequencies& query, const Frequencies& subject) const;

    PairsByScore pairs_;
    double background_lambda_;  // Without gaps.
    // exp(background_lambda_ * score), by query letter and subject letter.
    std::array<std::array<float, kStandardResidues>, kStandardResidues> odds_{};
};

}  // namespace strandline
