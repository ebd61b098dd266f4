// What the corrections read off the path of an alignment. Letters are those of the aligned stretches.
#pragma once
#include <vector>

#include "align/alignment.hpp"
#include "scoring/scoring.hpp"

namespace strandline {

[[nodiscard]] std::uint32_t count_identities(const Alignment& alignment, Letters query, Letters subject);

// The parts of an alignment that remain if it is cut wherever its score falls to 0, or by more than
// `max_drop`. Each is trimmed to its best stretch and scored anew; those below `min_score` are left out.
[[nodiscard]] std::vector<Alignment> split_at_drops(const Alignment& alignment, const Profile& query, Letters subject,
                                                    GapCosts gaps, std::int64_t max_drop, int min_score);

}  // namespace strandline
