// The summed odds of all the alignments near one (the Forward algorithm, in a band). Between remote relatives
// many alignments are nearly as good as the best, and their sum tells them from chance better than it does.
#pragma once
#include <array>
#include <vector>

#include "align/alignment.hpp"
#include "profile/model.hpp"

namespace strandline {

// The sum reaches so many letters beyond either end of the alignment, and so many diagonals to either side.
inline constexpr std::uint32_t kSumReach = 50, kSumBand = 16;
// Of the subject's composition. Fewer would take from relatives the composition that they share.
inline constexpr double kSumPseudocounts = 150;

class PathSum {
public:
    explicit PathSum(const ProfileModel& model);

    // In nats, against unrelated letters of much the same composition. Only alignments within `room` count,
    // which holds the given one.
    [[nodiscard]] double log_odds(const Alignment& alignment, const LetterSource& subject, Region room) const;

private:
    struct Position {
        std::array<float, kStandardResidues> odds;
        GapChances gaps;
    };

    std::vector<Position> positions_;
};

}  // namespace strandline
