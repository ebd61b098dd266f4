// CompositionMode::demote: keeps an alignment, and lowers its score by as much as its composition explains.
#pragma once
#include <algorithm>

#include "align/pair_search.hpp"

namespace strandline {

inline constexpr double kCopyShare = 0.9;

// Whoever searches with a sequence wants its copies, whatever it is made of.
[[nodiscard]] inline bool is_copy(std::uint32_t identities, const PairSearch& pair) {
    return identities >= kCopyShare * std::min(pair.query.length(), pair.subject->length());
}

class Demoter {
public:
    explicit Demoter(const ScoreMatrix& matrix);

    // From 0 to the alignment's own score. It reads the aligned letters only. The query has the matrix, and
    // statistics.
    [[nodiscard]] double effective_score(const Alignment& alignment, const PairSearch& pair) const;

private:
    double background_lambda_;  // Without gaps.
};

}  // namespace strandline
