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

inline constexpr std::size_t kBufferAlignment = 256;

[[nodiscard]] constexpr std::size_t aligned(std::size_t bytes) {
    return (bytes + kBufferAlignment - 1) / kBufferAlignment * kBufferAlignment;
}

// Cuts one allocation into buffers. With a null `memory`, it only counts their bytes.
class BufferCutter {
public:
    explicit BufferCutter(std::byte* memory) : memory_(memory) {}

    template <class T>
    void take(std::span<T>& buffer, std::size_t count) {
        if (memory_ != nullptr) buffer = {reinterpret_cast<T*>(memory_ + bytes_), count};
        bytes_ += aligned(count * sizeof(T));
    }

    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    std::byte* memory_;
    std::size_t bytes_ = 0;
};

inline PinnedMemory allocate_pinned(std::size_t bytes) {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, bytes), ("pin " + std::to_string(bytes) + " bytes of memory").c_str());
    return PinnedMemory(static_cast<std::byte*>(memory));
}

enum class Priority { usual = 0, high = -1 };  // As CUDA numbers them.

inline Stream make_stream(Priority priority = Priority::usual) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, static_cast<int>(priority)),
          "create a GPU stream");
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

inline double seconds_between(const Event& first, const Event& second) {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, first.get(), second.get()), "read the GPU's clock");
    return milliseconds / 1e3;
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

template <class T>
void clear_async(std::span<T> memory, const Stream& stream) {
    check(cudaMemsetAsync(memory.data(), 0, memory.size_bytes(), stream.get()), "clear GPU memory");
}

// Host memory that is not pinned may be reused as soon as this returns.
template <class T>
void upload_async(std::span<const std::type_identity_t<T>> from, std::span<T> to, const Stream& stream) {
    if (from.size() > to.size()) throw std::logic_error("a GPU buffer is too small for its contents");
    check(cudaMemcpyAsync(to.data(), from.data(), from.size_bytes(), cudaMemcpyHostToDevice, stream.get()),
          "copy to the GPU");
}

// Waits for the stream.
template <class T>
void download(const T* from, std::span<T> to, const Stream& stream) {
    check(cudaMemcpyAsync(to.data(), from, to.size_bytes(), cudaMemcpyDeviceToHost, stream.get()),
          "copy from the GPU");
    check(cudaStreamSynchronize(stream.get()), "copy from the GPU");
}

}  // namespace strandline::gpu
