#include "search/least_scores.hpp"

#include <algorithm>

namespace strandline {

int LeastScores::of(const QueryStatistics& statistics, double evalue, std::uint32_t shortest,
                    std::uint32_t longest) const {
    constexpr int kLengthBits = 24, kScoreBits = 16;
    constexpr std::uint64_t kGoldenRatio = 0x9e37'79b9'7f4a'7c15;
    const std::size_t range = std::ranges::find(ranges_, Lengths(shortest, longest)) - ranges_.begin();
    const bool is_range = range < ranges_.size();
    const std::uint64_t query = statistics.query_length(), subject = is_range ? range : range + shortest;
    if (evalue != evalue_ || (!is_range && shortest != longest) || query == 0 ||
        (query | subject) >> kLengthBits != 0)
        return statistics.min_score(evalue, shortest, longest);

    const std::uint64_t lengths = query << kLengthBits | subject;
    std::atomic<std::uint64_t>& slot = slots_[lengths * kGoldenRatio >> (64 - kSlotBits)];
    if (const std::uint64_t held = slot.load(std::memory_order_relaxed); held >> kScoreBits == lengths)
        return static_cast<std::uint16_t>(held);
    const int score = statistics.min_score(evalue, shortest, longest);
    if (score >> kScoreBits == 0) slot.store(lengths << kScoreBits | score, std::memory_order_relaxed);
    return score;
}

}  // namespace strandline
