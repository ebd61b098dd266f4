// Aligns ordinary pairs on the GPUs, while the CPU takes the long ones.
#pragma once
#include <atomic>

#include "align/aligner.hpp"
#include "gpu/aligner_slots.hpp"

namespace strandline::gpu {

class GpuAligner final : public Aligner {
public:
    // Unless `takes_few` is set, a call with little work stays on the CPU, and need not wait for the scan.
    explicit GpuAligner(bool takes_few) : takes_few_(takes_few) {}

    // The device must be the calling thread's. All give the same memory.
    void add_device(const Device& device, std::uint64_t memory) { slots_.add_device(device, memory); }

    [[nodiscard]] std::vector<PairAlignments> align(std::span<const PairSearch> pairs,
                                                    const AlignResources& resources) const override;
    [[nodiscard]] bool prefers_large_calls() const override { return true; }

    // The pairs that the GPUs have aligned so far.
    [[nodiscard]] std::uint64_t pairs_aligned() const { return pairs_aligned_; }
    // How long its launches have waited for the scan's kernels.
    [[nodiscard]] double wait_seconds() const { return wait_seconds_; }

private:
    [[nodiscard]] std::vector<PairAlignments> share_out(std::span<const PairSearch> pairs,
                                                        const AlignResources& resources) const;

    bool takes_few_;
    mutable AlignerSlots slots_;
    mutable std::atomic<std::uint64_t> pairs_aligned_ = 0;
    mutable std::atomic<double> wait_seconds_ = 0;
};

}  // namespace strandline::gpu
