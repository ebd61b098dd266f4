// What a device does for a search by protein seeds.
#pragma once
#include <algorithm>
#include <bit>

#include "scan/protein_seeds/text.hpp"

namespace strandline::protein_seeds {

// The index of one shape has a bucket for each value of a key's first so many bits.
[[nodiscard]] constexpr int bucket_bits(const SeedRules& rules, std::uint64_t text_bytes) {
    return std::clamp(static_cast<int>(std::bit_width(text_bytes)), 16, rules.key_bits);
}

// For all shapes: the start of each bucket, and the places of the seeds.
[[nodiscard]] constexpr std::uint64_t index_bytes(const SeedRules& rules, std::uint64_t text_bytes) {
    return sizeof(std::uint32_t) * rules.shape_count *
           ((1ULL << bucket_bits(rules, text_bytes)) + 1 + text_bytes);
}

class SeedFinder {
public:
    virtual ~SeedFinder() = default;

    // False if one pass cannot take a query text of this size. One sequence that is scored whole always fits.
    [[nodiscard]] virtual bool make_room(const ScanJob& job, const SeedRules& rules, std::uint64_t text_bytes,
                                         std::uint64_t segments) = 0;

    // One pass over the job's subjects. Gives its listener the candidate_of each pair that the rules choose
    // and whose exact score reaches the query's threshold. If both are whole, the same goes for the other
    // frames of the two sequences, chosen or not. It need not say that every subject is complete.
    virtual void find(const ScanJob& job, const SeedRules& rules, const QueryText& queries) = 0;
};

}  // namespace strandline::protein_seeds
