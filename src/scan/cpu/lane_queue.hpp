// Feeds whole sequences through the lanes of a vector: when one ends, the next takes its lane.
#pragma once
#include <algorithm>
#include <array>
#include <span>

#include "scan/cpu/lane_kernel.hpp"

namespace strandline::cpu {

class LaneQueue {
public:
    LaneQueue(std::span<const Letters> sequences, std::size_t lanes)
        : sequences_(sequences), width_(std::min(lanes, sequences.size())), busy_(width_), next_(width_) {
        for (std::size_t lane = 0; lane < width_; ++lane) {
            lanes_[lane].letters = sequences[lane];
            numbers_[lane] = lane;
        }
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

    // Calls ended(lane, number of the sequence) for those that end within the columns.
    template <class Ended>
    void advance(std::size_t columns, const Ended& ended) {
        for (std::size_t lane = 0; lane < width_; ++lane) {
            Letters& left = lanes_[lane].letters;
            left = left.subspan(std::min(columns, left.size()));
            if (!left.empty() || numbers_[lane] == kIdle) continue;
            ended(lane, numbers_[lane]);
            if (next_ < sequences_.size()) {
                left = sequences_[next_];
                numbers_[lane] = next_++;
            } else {
                numbers_[lane] = kIdle;
                --busy_;
            }
        }
    }

private:
    static constexpr std::size_t kIdle = ~std::size_t{0};

    std::span<const Letters> sequences_;
    std::size_t width_, busy_, next_;
    std::array<Lane, kMaxLanes> lanes_{};
    std::array<std::size_t, kMaxLanes> numbers_{};
};

}  // namespace strandline::cpu
