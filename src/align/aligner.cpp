#include "align/aligner.hpp"

#include <algorithm>
#include <utility>

#include "align/local_alignments.hpp"

namespace strandline {

std::vector<PairAlignments> CpuAligner::align(std::span<const PairSearch> pairs,
                                              const AlignResources& resources) const {
    std::vector<std::pair<std::uint64_t, std::size_t>> order(pairs.size());
    for (std::size_t i = 0; i < pairs.size(); ++i)
        order[i] = {std::uint64_t{pairs[i].query.length()} * pairs[i].subject->length(), i};
    std::ranges::sort(order, std::greater{});
    const std::uint64_t share =
        resources.memory / std::clamp<std::size_t>(pairs.size(), 1, resources.pool.size());
    std::vector<PairAlignments> results(pairs.size());
    resources.pool.for_each(order.size(), [&](std::size_t place) {
        resources.poll();
        const std::size_t index = order[place].second;
        PairSearch pair = pairs[index];
        pair.pool = &resources.pool;
        results[index] = align_one(pair, share);
    });
    return results;
}

PairAlignments CpuAligner::align_one(const PairSearch& pair, std::uint64_t memory) const {
    return local_alignments(pair, memory);
}

}  // namespace strandline
