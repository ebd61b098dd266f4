// A hash set of 64-bit keys in device memory, which all threads may fill at once.
#pragma once
#include <cuda/atomic>

#include <cstdint>

namespace strandline::gpu {

struct KeySet {
    static constexpr unsigned long long kFree = ~0ULL;

    unsigned long long* keys;
    std::uint32_t places;

    void clear_async(cudaStream_t stream) const {
        cudaMemsetAsync(keys, 0xff, sizeof kFree * places, stream);
    }

    // True if the key is new. A set that may fill up needs `gives_up` to end the search for a place.
    template <class GivesUp>
    __device__ bool insert(unsigned long long key, GivesUp gives_up) const {
        for (std::uint32_t place = first_place(key);; place = place + 1 == places ? 0 : place + 1) {
            const unsigned long long before = atomicCAS(keys + place, kFree, key);
            if (before == kFree || before == key || gives_up()) return before == kFree;
        }
    }

    // A quick look, which may miss a key that is there.
    __device__ bool surely_holds(unsigned long long key) const {
        return cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>(keys[first_place(key)])
                   .load(cuda::memory_order_relaxed) == key;
    }

private:
    __device__ std::uint32_t first_place(unsigned long long key) const {
        return __umulhi((key * 0x9e37'79b9'7f4a'7c15ULL) >> 32, places);
    }
};

}  // namespace strandline::gpu
