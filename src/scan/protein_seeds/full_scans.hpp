// What seeds leave to the full scan: queries too short for them, and pairs too long to be scored whole.
#pragma once
#include <compare>
#include <cstdint>
#include <vector>

#include "scan/scanner.hpp"

namespace strandline::protein_seeds {

// The strands of the query to which this one belongs.
[[nodiscard]] Interval strands_of_query(const ScanJob& job, std::uint32_t strand);

struct LongPair {
    int frame;  // Of a translated subject; 0 means all six.
    std::uint32_t strand;
    std::uint64_t subject;
    friend auto operator<=>(const LongPair&, const LongPair&) = default;
};

// Neither tells the job's listener that subjects are complete.
void scan_strands(Scanner& full, const ScanJob& job, const std::vector<std::uint32_t>& strands);
// The pairs ascend.
void scan_long_pairs(Scanner& full, const ScanJob& job, const std::vector<LongPair>& pairs);

}  // namespace strandline::protein_seeds
