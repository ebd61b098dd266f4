// What is known of a protein query's relatives, from which its profile is made.
#pragma once
#include <array>
#include <cstdint>
#include <vector>

#include "sequence/alphabet.hpp"

namespace strandline {

// In place of a letter, where a relative has none for a position of the query.
inline constexpr Letter kDeleted = kMaxLetters - 1;

// Letters of a relative that lie between two positions of the query.
struct Insertion {
    std::uint32_t after = 0;  // The first of the two.
    std::uint32_t length = 0;
    friend bool operator==(Insertion, Insertion) = default;
};

// One row of an alignment, in the query's positions.
struct Relative {
    std::uint32_t begin = 0;
    std::vector<Letter> letters;             // One for each position from `begin`. Neither end is kDeleted.
    std::vector<Insertion> insertions = {};  // Ascending, and between its ends.

    [[nodiscard]] std::uint32_t end() const { return begin + letters.size(); }
    friend bool operator==(const Relative&, const Relative&) = default;
};

// At most one member is filled. A query with neither is a plain sequence.
struct Family {
    std::vector<Relative> relatives = {};  // The query's own row is one of them. None is empty.
    // A finished profile: for each position, the chances of the standard residues, which add up to 1.
    std::vector<std::array<double, kStandardResidues>> frequencies = {};

    [[nodiscard]] bool empty() const { return relatives.empty() && frequencies.empty(); }
    friend bool operator==(const Family&, const Family&) = default;
};

}  // namespace strandline
