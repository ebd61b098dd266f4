// Which pairs of protein segments the seeds choose. Both devices follow these rules to the letter.
//
// A pair is chosen if, at one place in each segment,
//   1. some shape reads the same key from both,
//   2. enough of the letters around agree in their groups, and
//   3. the letters around hold a gapless stretch that is unlikely in a pair of that size.
// Nothing here depends on other queries or subjects.
#pragma once
#include <algorithm>
#include <array>
#include <cstdint>

#include "scan/seed_level.hpp"
#include "sequence/alphabet.hpp"

namespace strandline::protein_seeds {

// A query with a shorter strand has too few seeds, and is scanned in full.
inline constexpr std::uint32_t kShortestSeeded = 24;

// The letters that tests 2 and 3 look at, counted from the start of the seed.
inline constexpr int kComparedBefore = 16, kCompared = 48;
inline constexpr int kScoredBefore = 24, kScored = 64;
inline constexpr int kHighestAsked = 255;  // In test 3, so that a byte can tell.

// In a text, so many spacers lie around each segment that no test sees another.
inline constexpr std::uint32_t kSpacing = kScored - kScoredBefore;
inline constexpr Letter kSpacer = kMaxLetters - 1;
// A byte of a text has its letter in these bits. That of a query may also have flags.
inline constexpr Letter kLetterBits = kMaxLetters - 1;
inline constexpr Letter kMaskedFlag = 32;  // It belongs to no group.
inline constexpr Letter kRepeatFlag = 64;  // No seed starts here.

// Spacers, masked letters and all but the standard residues. They agree with nothing on the other side.
inline constexpr std::uint8_t kNoSubjectGroup = 14, kNoQueryGroup = 15;

inline constexpr int kMaxShapes = 10, kMaxSpan = 32, kMaxKeyBits = 27, kShortestCode = 2;

// The letters that a key may be read from, counted from the start of the seed.
using Shape = std::array<std::uint8_t, (kMaxKeyBits + kShortestCode - 1) / kShortestCode>;

struct SeedRules {
    int key_bits = 0;
    int shape_count = 0;
    std::array<Shape, kMaxShapes> shapes{};
    int least_agreeing = 0;  // For test 2.
    int floor_score = 0,
        score_per_doubling = 0;  // For test 3: in small pairs, and more for each doubling of their cells.

    std::array<std::uint8_t, kMaxLetters> groups{};  // Of each letter, or kNoQueryGroup.
    // A group's code is in the top bits of its word, and the code's length in the low five. The commoner a
    // group is, the shorter is its code, so all keys are about equally likely.
    std::array<std::uint32_t, 16> codes{};
    std::array<std::array<std::int8_t, kMaxLetters>, kMaxLetters>
        scores{};  // BLOSUM62, whatever is searched with.

    [[nodiscard]] constexpr int shape_weight() const {
        return (key_bits + kShortestCode - 1) / kShortestCode;
    }

    [[nodiscard]] constexpr std::uint8_t group_of(Letter byte, std::uint8_t none) const {
        const std::uint8_t group = groups[byte & kLetterBits];
        return group == kNoQueryGroup || (byte & kMaskedFlag) != 0 ? none : group;
    }

    // The first key_bits of the codes at the shape's offsets. From a letter without a group on, all are 1.
    template <class CodeAt>
    [[nodiscard]] constexpr std::uint32_t key(int shape, CodeAt code_at) const {
        std::uint32_t bits = 0;
        for (int i = shape_weight() - 1; i >= 0; --i) {
            const std::uint32_t code = code_at(shapes[shape][i]);
            bits = bits >> (code & 31) | code;
        }
        return bits >> (32 - key_bits);
    }

    // What test 3 asks of two segments.
    [[nodiscard]] constexpr int least_score(std::uint32_t query_length, std::uint32_t subject_length) const {
        constexpr std::uint64_t kSmallPair = 1 << 16;
        std::uint64_t cells = std::max(kSmallPair, std::uint64_t{query_length} * subject_length);
        int score = floor_score;
        for (; cells >= 2 * kSmallPair; cells /= 2) score += score_per_doubling;
        score += static_cast<int>(score_per_doubling * (cells - kSmallPair) / kSmallPair);
        return std::min(score, +kHighestAsked);
    }
};

// Whether a query's seed is looked for. A key that ends in many ones was most likely cut short.
[[nodiscard]] constexpr bool is_sought(std::uint32_t key, Letter first_byte) {
    constexpr std::uint32_t kCutShort = 127;
    return (key & kCutShort) != kCutShort && (first_byte & kRepeatFlag) == 0;
}

[[nodiscard]] SeedRules seed_rules(SeedLevel level);

}  // namespace strandline::protein_seeds
