// One GPU's share of a search: its properties, and the chunks that stay in its memory.
#pragma once
#include <cstddef>
#include <mutex>
#include <vector>

#include "gpu/resources.hpp"
#include "support/stopwatch.hpp"

namespace strandline::gpu {

// Makes `index` the calling thread's device. Throws Fault::gpu, with the cause, if it cannot be used.
void use_device(int index);

// Packed chunks that stay on a device: the first to arrive, for as long as there is room.
class ResidentChunks {
public:
    // Settles for less if the memory is taken meanwhile.
    void reserve(std::size_t bytes);

    void clear(std::size_t chunk_count);
    // Null if the chunk is not here.
    [[nodiscard]] std::byte* find(std::size_t chunk) const;
    // The chunk's place from now on, which the caller fills; null if there is no room.
    [[nodiscard]] std::byte* admit(std::size_t chunk, std::size_t bytes);

private:
    mutable std::mutex mutex_;
    DeviceMemory memory_;
    std::size_t size_ = 0, used_ = 0;
    std::vector<std::byte*> places_;
};

class Device {
public:
    // The device must be the calling thread's.
    Device(int number, int processor_count, bool use_dpx)
        : index(number), processors(processor_count), dpx(use_dpx) {}

    // Event times are floats, so they are counted from a recent origin.
    void restart_clock();
    [[nodiscard]] double time_of(const Event& event) const { return seconds_between(origin_, event); }

    const int index, processors;
    const bool dpx;
    const Stopwatch host_clock;
    ResidentChunks resident;

private:
    Event origin_ = make_event();
};

}  // namespace strandline::gpu
