// The seeds of a query text, by their keys.
#pragma once
#include <vector>

#include "scan/protein_seeds/cpu/seed_kernels.hpp"
#include "scan/protein_seeds/text.hpp"

namespace strandline::protein_seeds {

// A text, with what the tests of a seed hit look up in it.
struct GroupedText {
    GroupedText(const Letter* text, std::span<const TextSegment> its_segments, const SeedRules& rules,
                std::uint8_t no_group, ThreadPool& pool);

    const Letter* bytes;
    std::span<const TextSegment> segments;
    std::unique_ptr<std::uint8_t[]> groups;  // Of each byte, as the seed kernels read them.
    std::vector<std::uint32_t> owners;       // The segment that has letters in each block, if any has.
};

// So many places can be read from the start of any bucket.
inline constexpr std::uint32_t kPlacesAtOnce = 4;

// The seeds of one shape. Those of bucket b start at places[starts[b]] ... places[starts[b + 1] - 1].
struct ShapeIndex {
    std::unique_ptr<std::uint32_t[]> starts, places;
    // A bit for each value of a key's first bits, set if a seed has it. It stays in the cache, and unless
    // the queries are many it turns most keys of the subjects away.
    std::unique_ptr<std::uint32_t[]> filter;
};

struct QueryIndex {
    [[nodiscard]] static std::uint64_t bytes(const SeedRules& rules, std::uint64_t text_bytes);

    // The first two must outlive it.
    QueryIndex(const QueryText& queries, const SeedRules& its_rules, ThreadPool& pool);

    const SeedRules& rules;
    PackedScores scores{rules};
    GroupedText text;
    int spare_bits;       // Of a key, after those of its bucket.
    int unfiltered_bits;  // Of a key, after those that the filter tells apart.
    std::vector<ShapeIndex> shapes;
};

}  // namespace strandline::protein_seeds
