// Owners of CUDA's memory, streams and events, and checked calls.
#pragma once
#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <thread>
#include <type_traits>

#include "support/error.hpp"
#include "support/stopwatch.hpp"

namespace strandline::gpu {

inline void check(cudaError_t status, const char* action) {
    if (status == cudaSuccess) return;
    cudaGetLastError();  // Clears it, for whoever tries again.
    throw Error(Fault::gpu, std::string("cannot ") + action + ": " + cudaGetErrorString(status));
}

// Unchecked: a destructor must not throw.
template <auto kRelease>
struct Release {
    template <class Handle>
    void operator()(Handle handle) const noexcept {
        kRelease(handle);
    }
};

using DeviceMemory = std::unique_ptr<std::byte, Release<cudaFree>>;
using PinnedMemory = std::unique_ptr<std::byte, Release<cudaFreeHost>>;
using Stream = std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Release<cudaStreamDestroy>>;
using Event = std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Release<cudaEventDestroy>>;

inline DeviceMemory allocate_on_device(std::size_t bytes) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), ("allocate " + std::to_string(bytes) + " bytes on the GPU").c_str());
    return DeviceMemory(static_cast<std::byte*>(memory));
}

inline PinnedMemory allocate_pinned(std::size_t bytes) {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, bytes), ("pin " + std::to_string(bytes) + " bytes of memory").c_str());
    return PinnedMemory(static_cast<std::byte*>(memory));
}

inline Stream make_stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a GPU stream");
    return Stream(stream);
}

inline Event make_event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync), "create a GPU event");
    return Event(event);
}

inline void record(const Event& event, const Stream& stream) {
    check(cudaEventRecord(event.get(), stream.get()), "record a GPU event");
}

// Waking up takes as long as a short query's scan of a chunk, so the thread polls for a while. Then it
// sleeps, and leaves its core to the alignments.
inline void wait_for(const Event& event) {
    constexpr double kPollSeconds = 0.003;
    for (const Stopwatch waited;
         waited.seconds() < kPollSeconds && cudaEventQuery(event.get()) == cudaErrorNotReady;)
        std::this_thread::yield();
    check(cudaEventSynchronize(event.get()), "run on the GPU");
}

inline void wait_async(const Stream& stream, const Event& event) {
    check(cudaStreamWaitEvent(stream.get(), event.get()), "order GPU streams");
}

// Host memory that is not pinned may be reused as soon as this returns.
template <class T>
void upload_async(std::span<const std::type_identity_t<T>> from, std::span<T> to, const Stream& stream) {
    if (from.size() > to.size()) throw std::logic_error("a GPU buffer is too small for its contents");
    check(cudaMemcpyAsync(to.data(), from.data(), from.size_bytes(), cudaMemcpyHostToDevice, stream.get()),
          "copy to the GPU");
}

}  // namespace strandline::gpu
