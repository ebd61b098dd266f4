// Finds stretches of low complexity. Results are ascending and apart.
#pragma once
#include <vector>

#include "sequence/sequence.hpp"

namespace strandline {

struct DustOptions {
    int level = 20, window = 64, linker = 1;
};

struct SegOptions {
    int window = 12;
    double low_cut = 2.2, high_cut = 2.5;
};

[[nodiscard]] std::vector<Interval> dust(Letters bases, const DustOptions& options = {});
[[nodiscard]] std::vector<Interval> seg(Letters residues, const SegOptions& options = {});

// The union of intervals given in any order.
[[nodiscard]] std::vector<Interval> merged(std::vector<Interval> intervals);

}  // namespace strandline
