#include "align/lane_scale.hpp"

namespace strandline {
namespace {

constexpr int kMaxStartPenalty = 1 << 28;  // With more, 32 bits would not reach kMaxScore.

}  // namespace

ScoreRange::ScoreRange(const Tile& tile, GapCosts gaps) {
    int low = tile.incoming.top && tile.incoming.left ? kMaxScore : 0, high = tile.expected_score,
        widest_gap = 0;
    for (const auto* border : {tile.incoming.top.get(), tile.incoming.left.get()}) {
        if (border == nullptr) continue;
        for (const BorderCell& cell : *border) {
            low = std::min(low, cell.score);
            high = std::max(high, cell.score);
            widest_gap = std::max(widest_gap, cell.gap);
        }
    }
    const auto columns = static_cast<std::int64_t>(tile.subject.size());
    const std::int64_t least = low - 2 * std::int64_t{gaps.first()} - columns * gaps.extend;
    base = least > 0 ? static_cast<int>(least) : -std::min(tile.start_penalty, kMaxStartPenalty);
    highest = high;
    has_gaps = widest_gap > std::max(base, 0);
}

std::optional<LaneScale> fit_lanes(int bits, const ScoreRange& range, const TileScoring& scoring) {
    const std::int64_t limit = std::int64_t{1} << (bits - 1);
    if (scoring.highest - scoring.lowest >= limit) return std::nullopt;
    const std::int64_t room = 2 * limit - 1 - (scoring.highest - scoring.lowest);
    std::int64_t first = scoring.gaps.first(), extend = scoring.gaps.extend;
    std::int64_t reach = room - first - extend;
    if (reach < room / 2) {
        // Gaps cost too much for these lanes, which still serve as long as no score can pay for one.
        if (range.has_gaps) return std::nullopt;
        reach = first = std::min(first, room / 2 - 1);
        extend = 1;
    }
    reach = std::min(reach, std::int64_t{kMaxScore} - range.base);
    if (std::int64_t{range.highest} - range.base > reach) return std::nullopt;
    const std::int64_t floor = -limit - scoring.lowest + first + extend;
    return LaneScale{range.base, static_cast<int>(floor), static_cast<int>(floor + reach),
                     static_cast<int>(first), static_cast<int>(extend)};
}

}  // namespace strandline
