#include "align/exact_score.hpp"

#include "align/tile.hpp"

namespace strandline {

// The whole matrix is one tile.
struct ExactScorer::State {
    State(const Profile& profile, GapCosts gaps) : scoring(profile, gaps) {
        if (profile.matrix() == nullptr)
            for (const ScoreRow& row : profile.distinct_rows()) rows.push_back(&row);
        query.assign({profile.letters(), rows}, scoring);
    }

    TileScoring scoring;
    std::vector<const ScoreRow*> rows;
    TileQuery query;
};

ExactScorer::ExactScorer(const Profile& query, GapCosts gaps)
    : state_(std::make_unique<State>(query, gaps)) {}
ExactScorer::~ExactScorer() = default;

int ExactScorer::score(Letters subject) {
    if (subject.empty() || state_->query.rows.size() == 0) return 0;
    return state_->query.compute({.subject = subject}).score;
}

}  // namespace strandline
