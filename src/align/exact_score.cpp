#include "align/exact_score.hpp"

#include "align/tile.hpp"

namespace strandline {

// The whole matrix is one tile.
struct ExactScorer::State {
    State(const Profile& profile, GapCosts gaps) : scoring(*profile.matrix, gaps) {
        query.assign(profile.letters, scoring);
    }

    TileScoring scoring;
    TileQuery query;
};

ExactScorer::ExactScorer(const Profile& query, GapCosts gaps)
    : state_(std::make_unique<State>(query, gaps)) {}
ExactScorer::~ExactScorer() = default;

int ExactScorer::score(Letters subject) {
    if (subject.empty() || state_->query.letters.empty()) return 0;
    return state_->query.compute({.subject = subject}).score;
}

}  // namespace strandline
