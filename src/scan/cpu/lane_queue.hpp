// Feeds whole sequences through the lanes of a vector: when one ends, the next takes its lane.
#pragma once
#include <algorithm>
#include <array>
#include <span>

#include "scan/cpu/lane_kernel.hpp"

namespace strandline::cpu {

// A sequence is its Letters, or a Lane.
template <class Item>
class LaneQueue {
public:
    LaneQueue(std::span<const Item> sequences, std::size_t lanes)
        : sequences_(sequences), width_(std::min(lanes, sequences.size())), busy_(width_) {
        for (std::size_t lane = 0; lane < width_; ++lane) begin_next(lane);
    }

    [[nodiscard]] bool is_done() const { return busy_ == 0; }
    // What is left of each one's sequence.
    [[nodiscard]] std::span<const Lane> lanes() const { return std::span(lanes_).first(width_); }

    // How far to go before lanes are filled again: about to the first end, if a sequence waits for it. A stop
    // costs about as much as a column.
    [[nodiscard]] std::size_t next_columns() const {
        constexpr std::size_t kFewest = 24;
        const auto [shortest, longest] =
            std::ranges::minmax(lanes(), {}, [](const Lane& lane) { return lane.letters.size(); });
        const std::size_t wanted =
            next_ < sequences_.size() ? std::max(shortest.letters.size(), kFewest) : kTileSide;
        return std::min<std::size_t>({wanted, longest.letters.size(), kTileSide});
    }

    // The same for a scan, in which no lane may cross the border of a tile between two stops.
    [[nodiscard]] std::size_t next_columns_in_tile() const {
        std::size_t longest = 0, room = next_ < sequences_.size() ? kRefillColumns : kTileSide;
        for (std::size_t lane = 0; lane < width_; ++lane) {
            longest = std::max(longest, lanes_[lane].letters.size());
            if (numbers_[lane] != kIdle)
                room = std::min<std::size_t>(room, kTileSide - done_[lane] % kTileSide);
        }
        return std::min(longest, room);
    }

    // The tile that a lane is in, without a score.
    [[nodiscard]] Mark mark_of(std::size_t lane, std::uint32_t strip) const {
        return {strip, done_[lane] / kTileSide * kTileSide, static_cast<std::uint32_t>(numbers_[lane]), 0};
    }

    // Calls ended(lane, number of the sequence) for those that end within the columns.
    template <class Ended>
    void advance(std::size_t columns, const Ended& ended) {
        for (std::size_t lane = 0; lane < width_; ++lane) {
            Letters& left = lanes_[lane].letters;
            const std::size_t count = std::min(columns, left.size());
            left = left.subspan(count);
            done_[lane] += count;
            if (lanes_[lane].scores != nullptr) lanes_[lane].scores += count;
            if (!left.empty() || numbers_[lane] == kIdle) continue;
            ended(lane, numbers_[lane]);
            if (next_ < sequences_.size()) {
                begin_next(lane);
            } else {
                numbers_[lane] = kIdle;
                --busy_;
            }
        }
    }

private:
    static constexpr std::size_t kIdle = ~std::size_t{0};

    static Lane as_lane(const Lane& lane) { return lane; }
    static Lane as_lane(Letters letters) { return {letters, {}}; }

    void begin_next(std::size_t lane) {
        lanes_[lane] = as_lane(sequences_[next_]);
        done_[lane] = 0;
        numbers_[lane] = next_++;
    }

    std::span<const Item> sequences_;
    std::size_t width_, busy_, next_ = 0;
    std::array<std::uint32_t, kMaxLanes> done_{};
    std::array<Lane, kMaxLanes> lanes_{};
    std::array<std::size_t, kMaxLanes> numbers_{};
};

}  // namespace strandline::cpu
