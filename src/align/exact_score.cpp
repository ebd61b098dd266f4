#include "align/exact_score.hpp"

#include "align/reference.hpp"

namespace strandline {

struct ExactScorer::State {
    Profile query;
    GapCosts gaps;
};

ExactScorer::ExactScorer(const Profile& query, GapCosts gaps) : state_(new State{query, gaps}) {}
ExactScorer::~ExactScorer() = default;

int ExactScorer::score(Letters subject) { return reference_score(state_->query, subject, state_->gaps); }

}  // namespace strandline
