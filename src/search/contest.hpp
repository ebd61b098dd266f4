// A contest among stretches of a line: they enter one by one, and leave once they have been beaten too often.
#pragma once
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace strandline {

// An attack overcomes a defence if its stretch holds the other's, its E-value is no higher, and its strength
// is greater.
struct Standing {
    std::int64_t begin, end;
    double evalue, strength;
};

struct Entrant {
    Standing attack, defence;
};

// Has the last word on whether one entrant, whose attack overcomes the defence of another, beats it.
using Umpire = std::function<bool(std::size_t attacker, std::size_t defender)>;

// Who is left at the end. An entrant loses a life to each one present that beats it. If it has any left it
// stays, and takes a life from each one that it beats. Only neighbours are compared, so the time is about
// n log n for a few lives.
[[nodiscard]] std::vector<bool> survivors(std::span<const Entrant> entrants, unsigned lives,
                                          const Umpire& umpire = nullptr);

}  // namespace strandline
