// One GPU's share of a search: its properties, and the letters that stay in its memory.
#pragma once
#include <cstddef>

#include "gpu/resident_pages.hpp"
#include "gpu/resources.hpp"
#include "support/stopwatch.hpp"

namespace strandline::gpu {

// Makes `index` the calling thread's device, and returns the architecture that its code was compiled for.
// Throws Fault::gpu, with the cause, if it cannot be used.
[[nodiscard]] int use_device(int index);

class Device {
public:
    // The device must be the calling thread's.
    Device(int number, int processor_count, bool use_dpx, const ChunkSource& source)
        : index(number),
          processors(processor_count),
          dpx(use_dpx),
          resident(source.catalog().alphabet(), source.letter_end()) {}

    // For the whole database if it fits in so many bytes. Takes less if the memory is taken meanwhile.
    void reserve_pages(std::size_t most_bytes);

    // Of those bytes, what the pages have left.
    [[nodiscard]] std::size_t spare_bytes() const { return spare_bytes_; }

    // Event times are floats, so they are counted from a recent origin.
    void restart_clock();
    [[nodiscard]] double time_of(const Event& event) const { return seconds_between(origin_, event); }

    const int index, processors;
    const bool dpx;
    const Stopwatch host_clock;
    ResidentPages resident;

private:
    DeviceMemory page_memory_;
    std::size_t spare_bytes_ = 0;
    Event origin_ = make_event();
};

}  // namespace strandline::gpu
