#include "align/guessed_rivals.hpp"

#include <algorithm>
#include <utility>

namespace strandline {
namespace {

// A short query has too few further alignments to repay the asking. Masks are judged by min_score, which must
// then stay.
int guessed_rival(const PairSearch& pair) {
    constexpr std::uint32_t kShortQuery = 128;
    if (!pair.least_rival || !pair.best_score || pair.has_masks() || pair.query.length() <= kShortQuery)
        return pair.min_score;
    return std::max(pair.min_score, *pair.best_score / 3 * 2);
}

}  // namespace

std::vector<PairAlignments> align_with_guessed_rivals(std::span<const PairSearch> pairs, ThreadPool& pool,
                                                      const AlignPairs& align) {
    if (std::ranges::all_of(pairs,
                            [](const PairSearch& pair) { return guessed_rival(pair) == pair.min_score; }))
        return align(pairs);
    std::vector<PairSearch> raised(pairs.begin(), pairs.end());
    for (PairSearch& pair : raised) pair.min_score = guessed_rival(pair);
    std::vector<PairAlignments> results = align(raised);

    std::vector<int> least(pairs.size());
    pool.for_each_of_many(pairs.size(), [&](std::size_t i) {
        least[i] = pairs[i].min_score;
        if (raised[i].min_score > least[i] && !results[i].alignments.empty())
            least[i] = std::max(least[i], pairs[i].least_rival(results[i].alignments.front()));
    });
    std::vector<std::size_t> places;
    std::vector<PairSearch> again;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (least[i] >= raised[i].min_score) continue;
        places.push_back(i);
        again.emplace_back(pairs[i]).min_score = least[i];
    }
    if (again.empty()) return results;
    std::vector<PairAlignments> found = align(again);
    for (std::size_t i = 0; i < places.size(); ++i) results[places[i]] = std::move(found[i]);
    return results;
}

}  // namespace strandline
