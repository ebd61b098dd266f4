// Seeded sequences and scoring schemes for property tests.
#pragma once
#include <random>
#include <vector>

#include "scoring/scoring.hpp"

namespace strandline::testing {

// From `low` to `high`, both included.
inline int between(std::mt19937& random, int low, int high) {
    return low + static_cast<int>(random() % static_cast<unsigned>(high - low + 1));
}

// One letter in fifty is ambiguous or rare.
inline Letter random_letter(std::mt19937& random, Alphabet alphabet) {
    const unsigned common = alphabet == Alphabet::protein ? kStandardResidues : kPlainBases;
    return random() % (random() % 50 ? common : letters_of(alphabet).size());
}

inline std::vector<Letter> random_letters(std::mt19937& random, Alphabet alphabet, std::size_t length) {
    std::vector<Letter> letters(length);
    for (Letter& letter : letters) letter = random_letter(random, alphabet);
    return letters;
}

// A relative that is never empty, with substitutions and with short, long and adjacent gaps.
inline std::vector<Letter> mutate(std::mt19937& random, Alphabet alphabet, Letters parent,
                                  int per_cent = 20) {
    std::vector<Letter> child;
    const auto gap_length = [&] { return random() % 8 ? between(random, 1, 3) : between(random, 4, 40); };
    for (std::size_t i = 0; i < parent.size(); ++i) {
        if (between(random, 0, 999) < per_cent) {
            const int kind = between(random, 1, 3);  // An insertion, a deletion, or both.
            for (int left = kind & 1 ? gap_length() : 0; left > 0; --left)
                child.push_back(random_letter(random, alphabet));
            if (kind & 2) i += gap_length();
            if (i >= parent.size()) break;
        }
        child.push_back(between(random, 0, 99) < per_cent ? random_letter(random, alphabet) : parent[i]);
    }
    if (child.empty()) child.push_back(random_letter(random, alphabet));
    return child;
}

// An asymmetric matrix that favours equal letters. One scheme in four opens gaps for nothing, and one in
// six has scores beyond a byte.
inline Scoring random_scoring(std::mt19937& random, Alphabet alphabet) {
    const int unit = random() % 6 ? 1 : between(random, 10, 400);
    Scoring scoring;
    scoring.matrix.alphabet = alphabet;
    const std::size_t letters = letters_of(alphabet).size();
    const int best = between(random, 1, 12), worst = between(random, 3, 12);
    const int similar = alphabet == Alphabet::protein ? between(random, 0, 2) : -1;
    for (std::size_t a = 0; a < letters; ++a)
        for (std::size_t b = 0; b < letters; ++b)
            scoring.matrix.rows[a][b] =
                a == b ? between(random, unit, best * unit) : between(random, -worst * unit, similar * unit);
    scoring.gaps = {random() % 4 ? between(random, 1, 14 * unit) : 0, between(random, 1, 5 * unit)};
    return scoring;
}

}  // namespace strandline::testing
