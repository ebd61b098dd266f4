// Aligns many pairs at a time, of any queries: on the CPU, on a GPU, or from seeds.
#pragma once
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "align/pair_search.hpp"

namespace strandline {

struct AlignResources {
    ThreadPool& pool;
    std::uint64_t memory;        // Bytes on the host for all threads together, beside the results.
    std::function<void()> poll;  // Called between pairs. It may throw, to cancel.
};

// May be used from several threads.
class Aligner {
public:
    virtual ~Aligner() = default;

    // One result for each pair.
    [[nodiscard]] virtual std::vector<PairAlignments> align(std::span<const PairSearch> pairs,
                                                            const AlignResources& resources) const = 0;

    // Whether one call with many pairs costs much less than several with few.
    [[nodiscard]] virtual bool prefers_large_calls() const { return false; }
};

// Shares the pairs among the threads, largest first.
class CpuAligner : public Aligner {
public:
    [[nodiscard]] std::vector<PairAlignments> align(std::span<const PairSearch> pairs,
                                                    const AlignResources& resources) const final;

private:
    // local_alignments, unless a scanner has a rule of its own.
    [[nodiscard]] virtual PairAlignments align_one(const PairSearch& pair, std::uint64_t memory) const;
};

}  // namespace strandline
