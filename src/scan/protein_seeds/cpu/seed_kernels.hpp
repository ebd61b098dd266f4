// The SIMD loops of the CPU's seed finder.
#pragma once
#include <cstdint>
#include <span>

#include "scan/protein_seeds/rules.hpp"

namespace strandline::protein_seeds {

// A byte of `groups` has the group of its letter in these bits, and in the others that of the letter
// kPairedAfter further on. So test 2 reads half as many bytes.
inline constexpr std::uint8_t kOwnGroup = 15;
inline constexpr std::uint32_t kPairedAfter = kCompared / 2;

// For all but the last kPairedAfter of some bytes of a text.
void write_groups(const SeedRules& rules, std::uint8_t no_group, Letters bytes, std::uint8_t* groups);

inline constexpr std::uint32_t kKeysAtOnce = 1024;
using Keys = std::array<std::uint32_t, kKeysAtOnce>;

// The keys of `count` seeds, of which the first starts at `groups`. They lie in a text.
void read_keys(const SeedRules& rules, int shape, const std::uint8_t* groups, std::uint32_t count,
               Keys& keys);

// Lists which of the keys have their bit set in the filter, once their last bits are dropped, and counts
// them.
[[nodiscard]] std::size_t filter_keys(std::span<const std::uint32_t> keys, const std::uint32_t* filter,
                                      int dropped_bits, std::uint32_t* passed);

// Where a seed starts in the two texts.
struct SeedHit {
    std::uint32_t query, subject;
};

// Moves to the front the hits that pass the rules' second test, and counts them.
[[nodiscard]] std::size_t keep_agreeing(const SeedRules& rules, const std::uint8_t* query_groups,
                                        const std::uint8_t* subject_groups, std::span<SeedHit> hits);

// The rules' scores, few enough for byte shuffles to look up. They are symmetric, and each fits half a byte.
// Letters a >= b have theirs in byte row_starts[a] + b / 2. The spacer follows the last letter.
struct PackedScores {
    static constexpr Letter kLast = kProteinLetters.size();
    static constexpr int kLowest = -4;

    explicit PackedScores(const SeedRules& rules);

    alignas(16) std::array<std::uint8_t, kMaxLetters> row_starts{};
    alignas(16) std::array<std::uint8_t, 14 * 16> bytes{};
};

// For the third test: the best gapless score around each hit, up to kHighestAsked.
void score_stretches(const PackedScores& table, const Letter* query_bytes, const Letter* subject_bytes,
                     std::span<const SeedHit> hits, std::uint8_t* scores);

}  // namespace strandline::protein_seeds
