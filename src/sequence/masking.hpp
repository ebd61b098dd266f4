// Finds stretches of low complexity. Results are ascending and apart.
#pragma once
#include <vector>

#include "sequence/sequence.hpp"

namespace strandline {

// As in BLAST, a value outside its range (level 2-64, window 8-64, linker 1-32) means the default.
struct DustOptions {
    int level = 20, window = 64, linker = 1;  // Stretches fewer than `linker` bases apart are joined.
};

struct SegOptions {
    int window = 12;
    double low_cut = 2.2, high_cut = 2.5;  // Entropies, in bits.
};

// Ambiguous bases end a stretch and are not masked.
[[nodiscard]] std::vector<Interval> dust(Letters bases, const DustOptions& options = {});
[[nodiscard]] std::vector<Interval> seg(Letters residues, const SegOptions& options = {});

// The union of intervals given in any order.
[[nodiscard]] std::vector<Interval> merged(std::vector<Interval> intervals);

}  // namespace strandline
