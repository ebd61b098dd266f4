// The optimal local alignment score, with SIMD kernels chosen at run time.
#pragma once
#include <memory>

#include "scoring/profile.hpp"

namespace strandline {

// Scores one query against any number of subjects. One thread at a time; the query must outlive it.
class ExactScorer {
public:
    ExactScorer(const Profile& query, GapCosts gaps);
    ~ExactScorer();

    // Equals reference_score. Throws Fault::input if the score would pass 2^31 - 1.
    [[nodiscard]] int score(Letters subject);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace strandline
