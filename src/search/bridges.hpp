// Cuts an alignment into the good parts that an optimum joins across a long gap, unknown letters or a poor
// stretch.
#pragma once
#include <functional>

#include "align/pair_search.hpp"

namespace strandline {

// A run of so many gap letters, Ns or Xs is a bridge.
inline constexpr std::uint32_t kShortestBridge = 20;

struct BridgeRule {
    int min_score;          // Of a part.
    std::int64_t max_drop;  // A stretch that loses more is a bridge too.
};

// Cuts `whole` at its longest run or else its worst stretch, and offers the best stretch on each side. One
// that `offer` refuses is cut in turn. Parts are scored by the pair's profile.
void offer_parts(const Alignment& whole, const PairSearch& pair, BridgeRule rule,
                 const std::function<bool(Alignment)>& offer);

}  // namespace strandline
