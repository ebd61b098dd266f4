// Symmetric DUST (Morgulis, Gertz, Schäffer and Agarwala, 2006).
//
// A stretch of n triplets, of which p pairs are equal, scores p / (n - 1). It is perfect if it fits in the
// window, scores above level / 10, and no part of it scores higher. The mask is the union of those.
#include <algorithm>
#include <array>

#include "sequence/masking.hpp"

namespace strandline {
namespace {

constexpr int kTriplets = 64, kMaxWindow = 64, kMaxLevel = 64;
constexpr int kHistory = 16;  // Occurrences remembered of each triplet.
static_assert(kMaxLevel / 5 < kHistory);

struct Score {
    int pairs = 0, span = 1;  // n - 1

    bool operator<(Score other) const { return pairs * other.span < other.pairs * span; }
};

int or_default(int value, int low, int high, int fallback) {
    return value < low || value > high ? fallback : value;
}

// A triplet's position is that of its first base.
class Duster {
public:
    explicit Duster(const DustOptions& options)
        : level_(or_default(options.level, 2, kMaxLevel, DustOptions{}.level)),
          window_(or_default(options.window, 8, kMaxWindow, DustOptions{}.window) - 2),
          linker_(or_default(options.linker, 1, 32, DustOptions{}.linker)) {}

    // Masks the unambiguous bases from `begin` on, and returns where they end.
    //
    // Two tests spare nearly all positions the search for perfect stretches that end there:
    // - The last triplet must not lower the score, so more than level / 10 of its kind come before it.
    // - A stretch with no triplet more than level / 5 times cannot pass, so a perfect one is longer than the
    //   longest such suffix, and the window has at least the pairs that this length needs.
    std::size_t mask_from(Letters bases, const std::size_t begin) {
        std::array<int, kTriplets> counts{};  // In the window.
        const int level = level_, harmless = level / 5;
        int pairs = 0;
        unsigned triplet = 0;
        std::size_t end = begin, window_start = begin, suffix_start = begin;
        for (; end < bases.size() && bases[end] < kPlainBases; ++end) {
            triplet = (triplet * 4 + bases[end]) % kTriplets;
            if (end < begin + 2) continue;
            const std::size_t last = end - 2;
            if (last - window_start == window_) pairs -= --counts[triplets_[window_start++ % kMaxWindow]];
            const int earlier = counts[triplet]++;
            pairs += earlier;
            triplets_[last % kMaxWindow] = triplet;
            best_[last % kMaxWindow] = {};

            const unsigned turn = occurrences_[triplet]++;
            followers_[triplet][turn % kHistory] = last + 1;
            const std::size_t after_excess = followers_[triplet][(turn - harmless) % kHistory];
            suffix_start = std::max({suffix_start, window_start, after_excess});
            const int suffix = static_cast<int>(last + 1 - suffix_start);
            if (10 * pairs > level * suffix && 10 * earlier > level) mask_ending_at(last, window_start);
        }
        return end;
    }

    std::vector<Interval> take_mask() { return std::move(mask_); }

private:
    void mask_ending_at(std::size_t last, std::size_t window_start) {
        std::array<std::uint8_t, kTriplets> counts{};
        counts[triplets_[last % kMaxWindow]] = 1;
        Score score{0, 0}, best_part;
        int longest = 0;
        for (std::size_t first = last; first-- > window_start;) {
            score = {score.pairs + counts[triplets_[first % kMaxWindow]]++, score.span + 1};
            Score& best = best_[first % kMaxWindow];
            best_part = std::max(best_part, best);
            if (10 * score.pairs <= level_ * score.span || score < best_part) continue;
            best = best_part = score;
            longest = score.span;
        }
        if (longest > 0) add(last - longest, last + 3);
    }

    // Ends come in ascending order.
    void add(std::uint32_t begin, std::uint32_t end) {
        for (; !mask_.empty() && begin < std::size_t{mask_.back().end} + linker_; mask_.pop_back())
            begin = std::min(begin, mask_.back().begin);
        mask_.push_back({begin, end});
    }

    int level_;
    std::size_t window_, linker_;  // The window in triplets.
    // By position, modulo kMaxWindow: the triplet, and the best perfect stretch so far that starts with it.
    std::array<unsigned, kMaxWindow> triplets_{};
    std::array<Score, kMaxWindow> best_{};
    // By triplet: how often it has occurred, and the positions after its latest occurrences.
    std::array<unsigned, kTriplets> occurrences_{};
    std::array<std::array<std::uint32_t, kHistory>, kTriplets> followers_{};
    std::vector<Interval> mask_;
};

}  // namespace

std::vector<Interval> dust(Letters bases, const DustOptions& options) {
    Duster duster(options);
    for (std::size_t at = 0; at < bases.size();)
        at = bases[at] < kPlainBases ? duster.mask_from(bases, at) : at + 1;
    return duster.take_mask();
}

}  // namespace strandline
