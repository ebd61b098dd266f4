// Aligns ordinary pairs on the GPUs, while the CPU takes the long ones.
#pragma once
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "align/aligner.hpp"
#include "gpu/device_aligner.hpp"

namespace strandline::gpu {

class GpuAligner final : public Aligner {
public:
    // Unless `takes_few` is set, a call with little work stays on the CPU, and need not wait for the scan.
    explicit GpuAligner(bool takes_few) : takes_few_(takes_few) {}

    // The device must be the calling thread's. All give the same memory.
    void add_device(const Device& device, std::uint64_t memory);

    [[nodiscard]] std::vector<PairAlignments> align(std::span<const PairSearch> pairs,
                                                    const AlignResources& resources) const override;

    // The pairs that the GPUs have aligned so far.
    [[nodiscard]] std::uint64_t pairs_aligned() const { return pairs_aligned_; }
    // How long its launches have waited for the scan's kernels.
    [[nodiscard]] double wait_seconds() const { return wait_seconds_; }

private:
    // A share of each device's memory, for one call at a time. With several, one call's pairs are packed or
    // unpacked while another's kernels run.
    struct Slot {
        std::deque<DeviceAligner> devices;
        bool is_taken = false;
    };
    class TakenSlot;

    [[nodiscard]] std::vector<PairAlignments> share_out(std::span<const PairSearch> pairs,
                                                        const AlignResources& resources) const;

    bool takes_few_;
    mutable std::deque<Slot> slots_;
    mutable std::mutex mutex_;  // Guards is_taken.
    mutable std::condition_variable slot_freed_;
    mutable std::atomic<std::uint64_t> pairs_aligned_ = 0;
    mutable std::atomic<double> wait_seconds_ = 0;
};

}  // namespace strandline::gpu
