// When something was busy, given that its parts overlap.
#pragma once
#include <algorithm>
#include <utility>
#include <vector>

namespace strandline::gpu {

class Timeline {
public:
    // In seconds from any fixed origin, not before it.
    void add(double begin, double end) { stretches_.emplace_back(begin, end); }
    void add(const Timeline& other) {
        stretches_.insert(stretches_.end(), other.stretches_.begin(), other.stretches_.end());
    }

    // The length of the union.
    [[nodiscard]] double seconds() {
        std::ranges::sort(stretches_);
        double covered = 0, reached = 0;
        for (const auto& [begin, end] : stretches_) {
            covered += std::max(end, reached) - std::max(begin, reached);
            reached = std::max(end, reached);
        }
        return covered;
    }

private:
    std::vector<std::pair<double, double>> stretches_;
};

}  // namespace strandline::gpu
