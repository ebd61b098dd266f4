#include "align/aligner.hpp"

#include <algorithm>
#include <utility>

#include "align/local_alignments.hpp"

namespace strandline {

std::vector<PairAlignments> CpuAligner::align(std::span<const PairSearch> pairs,
                                              const AlignResources& resources) const {
    // Smaller pairs are shared out in groups, and in their own order.
    constexpr std::uint64_t kLargePairCells = 1 << 20;
    std::vector<std::pair<std::uint64_t, std::size_t>> large;
    std::vector<std::size_t> small;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        const std::uint64_t cells = std::uint64_t{pairs[i].query.length()} * pairs[i].subject->length();
        if (cells >= kLargePairCells)
            large.emplace_back(cells, i);
        else
            small.push_back(i);
    }
    std::ranges::sort(large, std::greater{});
    const std::uint64_t share =
        resources.memory / std::clamp<std::size_t>(pairs.size(), 1, resources.pool.size());
    std::vector<PairAlignments> results(pairs.size());
    // The last task takes the small pairs, so that they fill the gaps that the large ones leave.
    resources.pool.for_each(large.size() + 1, [&](std::size_t place) {
        if (place == large.size()) {
            resources.pool.for_each_of_many(small.size(), [&](std::size_t i) {
                resources.poll();
                results[small[i]] = align_one(pairs[small[i]], share);
            });
            return;
        }
        resources.poll();
        PairSearch pair = pairs[large[place].second];
        pair.pool = &resources.pool;
        results[large[place].second] = align_one(pair, share);
    });
    return results;
}

PairAlignments CpuAligner::align_one(const PairSearch& pair, std::uint64_t memory) const {
    return local_alignments(pair, memory);
}

}  // namespace strandline
