// Counts a probe's mismatches at many places at once, on the CPU and on a GPU.
//
// Each bit of a word belongs to one segment. A *plane* is for one letter of the queries, and has a word for
// each row, that is each position in the segments: the bit is set where that letter is a mismatch. So the
// mismatches of a probe that starts in row r are the sum, bit by bit, of plane[letter i][r + i].
#pragma once
#include <cstdint>
#include <span>
#include <type_traits>

#include "scan/sites/rules.hpp"

namespace strandline::sites {

inline constexpr std::uint32_t kLongestProbe = 256;
// The planes are made for a tile of so many starting rows at a time.
inline constexpr std::uint32_t kTileRows = 128;
// It is odd, so that the same row of many planes does not fall into one set of a cache.
inline constexpr std::uint32_t kPlaneRows = kTileRows + kLongestProbe + 5;
// The first plane is all zeros.
inline constexpr std::uint32_t kMostPlanes = kProteinLetters.size() + 1;

// Where the word for one letter of a probe lies among the planes, if the probe starts in row 0.
using Step = std::uint16_t;
inline constexpr std::uint32_t kStepsAtOnce = 4, kRowsAtOnce = 4;

// Words are passed by reference, since the ABI of a wide vector depends on the caller's instruction set.
template <class Word>
[[gnu::always_inline]] constexpr void add_bits(Word& sum, const Word& a, const Word& b, Word& carry) {
    const Word one_of_both = a ^ b;
    carry = (a & b) | (one_of_both & sum);
    sum ^= one_of_both;
}

// A binary number for each bit of a word. It starts so high that one mismatch too many overflows it.
template <class Word, int kDigits>
struct MismatchCounter {
    [[gnu::always_inline]] constexpr void start(unsigned allowed) {
        for (int digit = 0; digit < kDigits; ++digit)
            digits[digit] = (allowed >> digit & 1) != 0 ? Word{} : ~Word{};
    }

    [[gnu::always_inline]] constexpr void add(const Word& a, const Word& b, const Word& c, const Word& d,
                                              Word& overflowed) {
        if constexpr (kDigits == 0) {
            overflowed |= a | b | c | d;
        } else {
            Word first{}, second{}, carry{};
            add_bits(digits[0], a, b, first);
            add_bits(digits[0], c, d, second);
            add_bits(digits[1], first, second, carry);
            for (int digit = 2; digit < kDigits; ++digit) {
                digits[digit] ^= carry;
                carry &= ~digits[digit];
            }
            overflowed |= carry;
        }
    }

    Word digits[kDigits + 1];
};

// Calls `use` with an std::integral_constant: digits that can count so many mismatches.
template <class Use>
constexpr void with_digits_for(unsigned allowed, Use use) {
    static_assert(kMostMismatches < 1 << 6);
    if (allowed == 0) return use(std::integral_constant<int, 0>());
    if (allowed < 1 << 2) return use(std::integral_constant<int, 2>());
    if (allowed < 1 << 3) return use(std::integral_constant<int, 3>());
    use(std::integral_constant<int, 6>());
}

// For the starts at `first_row` and at multiples of kRowStep after it, sets the bits that have too many
// mismatches. Gives up, and returns false, once `are_all_set` says that of those which all these rows share.
template <int kDigits, int kRowStep, class Word, class AreAllSet>
[[gnu::always_inline]] constexpr bool count_mismatches(const Word* first_row, std::span<const Step> steps,
                                                       unsigned allowed, Word (&too_many)[kRowsAtOnce],
                                                       AreAllSet are_all_set) {
    MismatchCounter<Word, kDigits> counters[kRowsAtOnce]{};
    for (std::uint32_t row = 0; row < kRowsAtOnce; ++row) {
        counters[row].start(allowed);
        too_many[row] = Word{};
    }
    for (const Step *step = steps.data(), *end = step + steps.size(); step < end; step += kStepsAtOnce) {
        const Word *a = first_row + step[0], *b = first_row + step[1], *c = first_row + step[2],
                   *d = first_row + step[3];
        Word in_all = ~Word{};
        for (std::uint32_t row = 0, at = 0; row < kRowsAtOnce; ++row, at += kRowStep) {
            counters[row].add(a[at], b[at], c[at], d[at], too_many[row]);
            in_all &= too_many[row];
        }
        if (are_all_set(in_all)) return false;
    }
    return true;
}

}  // namespace strandline::sites
