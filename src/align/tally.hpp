// Counts and scores the columns of an alignment.
#pragma once
#include "align/pair_search.hpp"

namespace strandline {

struct Tally {
    std::uint32_t pairs = 0, identities = 0;
    std::int64_t pair_scores = 0, gap_costs = 0;

    [[nodiscard]] std::int64_t score() const { return pair_scores - gap_costs; }
};

// `query` and `subject` are the aligned stretches.
[[nodiscard]] Tally tally(const Alignment& alignment, const Profile& query, Letters subject, GapCosts gaps);

[[nodiscard]] Tally tally(const Alignment& alignment, const PairSearch& search);

}  // namespace strandline
