#include "search/contest.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

namespace strandline {
namespace {

constexpr std::int64_t kFarthest = std::numeric_limits<std::int64_t>::max();
constexpr double kUnbeatable = std::numeric_limits<double>::infinity();
constexpr Entrant kNobody{{kFarthest, -kFarthest, kUnbeatable, -kUnbeatable},
                          {-kFarthest, kFarthest, -kUnbeatable, kUnbeatable}};

bool overcomes(const Standing& attack, const Standing& defence) {
    return attack.begin <= defence.begin && attack.end >= defence.end && attack.evalue <= defence.evalue &&
           attack.strength > defence.strength;
}

Standing best_of(const Standing& a, const Standing& b) {
    return {std::min(a.begin, b.begin), std::max(a.end, b.end), std::min(a.evalue, b.evalue),
            std::max(a.strength, b.strength)};
}

Standing worst_of(const Standing& a, const Standing& b) {
    return {std::max(a.begin, b.begin), std::min(a.end, b.end), std::max(a.evalue, b.evalue),
            std::min(a.strength, b.strength)};
}

// The entrants that are present, as the leaves of a tree in the order of their places on the line. An inner
// node has the best attack and the worst defence below it, so a search passes over most branches.
class Arena {
public:
    explicit Arena(std::span<const Entrant> entrants)
        : entrants_(entrants),
          first_leaf_(std::bit_ceil(entrants.size())),
          nodes_(2 * first_leaf_, kNobody),
          by_place_(entrants.size()),
          leaves_(entrants.size()) {
        std::iota(by_place_.begin(), by_place_.end(), 0);
        std::ranges::stable_sort(by_place_, {}, [&](std::size_t i) { return entrants[i].defence.begin; });
        for (std::size_t place = 0; place < by_place_.size(); ++place)
            leaves_[by_place_[place]] = first_leaf_ + place;
    }

    void add(std::size_t entrant) { set(leaves_[entrant], entrants_[entrant]); }
    void remove(std::size_t entrant) { set(leaves_[entrant], kNobody); }

    // Visits those present that pass the test, which must hold for a node if it does for a leaf below.
    template <class Test, class Visit>
    void for_each(const Test& test, const Visit& visit, std::size_t node = 1) const {
        if (!test(nodes_[node])) return;
        if (node >= first_leaf_) return visit(by_place_[node - first_leaf_]);
        for_each(test, visit, 2 * node);
        for_each(test, visit, 2 * node + 1);
    }

private:
    void set(std::size_t node, const Entrant& entrant) {
        nodes_[node] = entrant;
        while ((node /= 2) > 0) {
            const Entrant &left = nodes_[2 * node], &right = nodes_[2 * node + 1];
            nodes_[node] = {best_of(left.attack, right.attack), worst_of(left.defence, right.defence)};
        }
    }

    std::span<const Entrant> entrants_;
    std::size_t first_leaf_;
    std::vector<Entrant> nodes_;
    std::vector<std::size_t> by_place_, leaves_;
};

}  // namespace

std::vector<bool> survivors(std::span<const Entrant> entrants, unsigned lives, const Umpire& umpire) {
    std::vector<bool> stays(entrants.size(), true);
    if (entrants.size() <= lives) return stays;
    std::vector<unsigned> lives_left(entrants.size(), lives);
    Arena arena(entrants);
    const auto fight = [&](std::size_t attacker, std::size_t defender) {
        if ((umpire && !umpire(attacker, defender)) || --lives_left[defender] > 0) return;
        stays[defender] = false;
        if (defender < attacker) arena.remove(defender);
    };
    for (std::size_t next = 0; next < entrants.size(); ++next) {
        const Entrant& entrant = entrants[next];
        arena.for_each(
            [&](const Entrant& some) { return stays[next] && overcomes(some.attack, entrant.defence); },
            [&](std::size_t present) { fight(present, next); });
        if (!stays[next]) continue;
        arena.for_each([&](const Entrant& some) { return overcomes(entrant.attack, some.defence); },
                       [&](std::size_t present) { fight(next, present); });
        arena.add(next);
    }
    return stays;
}

}  // namespace strandline
