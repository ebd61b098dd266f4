// Shares the aligner's memory among the calls that run at once, so that one call's pairs are packed or
// unpacked while another's kernels run.
#pragma once
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "gpu/device_aligner.hpp"

namespace strandline::gpu {

// A slot is the same part of that memory on every device. Where there are several large slots, the last can
// also serve as many small ones.
class AlignerSlots {
public:
    enum class Size { large, small };

    // The slot's aligners, one on each device. It is free again when this is destroyed.
    using Taken = std::unique_ptr<std::deque<DeviceAligner>, std::function<void(std::deque<DeviceAligner>*)>>;

    // The device must be the calling thread's. All give the same memory.
    void add_device(const Device& device, std::uint64_t bytes);

    // Whether a large slot can hold the pair.
    [[nodiscard]] bool admits(const PairSearch& pair) const {
        return slots_.front().aligners.front().admits(pair);
    }

    // Null if none is free within so many seconds. It gives a large slot if there are no small ones.
    [[nodiscard]] Taken take(Size size, double patience);

private:
    struct Slot {
        Size size;
        Range bytes;
        std::deque<DeviceAligner> aligners = {};  // Made when they are first needed.
        bool is_taken = false;
    };
    struct Memory {
        const Device& device;
        DeviceMemory bytes;
    };

    void cut_into_slots(std::uint64_t bytes);
    void make_aligners(Slot& slot) const;
    [[nodiscard]] Slot* find_free(Size size);

    std::vector<Memory> memories_;
    std::deque<Slot> slots_;
    std::mutex mutex_;  // Guards is_taken.
    std::condition_variable slot_freed_;
};

}  // namespace strandline::gpu
