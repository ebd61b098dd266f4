// Remembers the lowest scores that reach one E-value. Reads share their lengths, and so their thresholds.
#pragma once
#include <atomic>
#include <cstdint>
#include <utility>
#include <vector>

#include "scoring/statistics.hpp"

namespace strandline {

// For queries whose statistics differ only by their length. May be used from several threads.
class LeastScores {
public:
    using Lengths = std::pair<std::uint32_t, std::uint32_t>;  // The shortest subject and the longest.

    // It remembers the scores for single subject lengths, and for these few ranges.
    LeastScores(double evalue, std::vector<Lengths> ranges)
        : evalue_(evalue), ranges_(std::move(ranges)), slots_(1 << kSlotBits) {}

    // Equals statistics.min_score.
    [[nodiscard]] int of(const QueryStatistics& statistics, double evalue, std::uint32_t shortest,
                         std::uint32_t longest) const;

private:
    static constexpr int kSlotBits = 15;

    double evalue_;
    std::vector<Lengths> ranges_;
    // Each holds the last pair of lengths that hashed to it, and their score.
    mutable std::vector<std::atomic<std::uint64_t>> slots_;
};

}  // namespace strandline
