// Local alignment by the plain recurrence: the reference for every fast kernel.
#pragma once
#include "scoring/scoring.hpp"

namespace strandline {

// Returns 0 if either sequence is empty.
[[nodiscard]] int reference_score(const Profile& query, Letters subject, GapCosts gaps);

}  // namespace strandline
