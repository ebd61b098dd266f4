#include "gpu/device.hpp"

#include <fmt/format.h>

#include "gpu/gpu_scanner.hpp"
#include "gpu/kernels.hpp"

namespace strandline {
namespace {

constexpr int kOldestCapability = 75;

std::string why_no_gpus(cudaError_t status) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0) return "no NVIDIA driver is installed";
    if (status == cudaErrorInsufficientDriver)
        return fmt::format("the NVIDIA driver is for CUDA {}.{}, and this build needs CUDA {}", driver / 1000,
                           driver % 1000 / 10, CUDART_VERSION / 1000);
    return status == cudaSuccess || status == cudaErrorNoDevice ? "no NVIDIA GPU is visible"
                                                                : cudaGetErrorString(status);
}

GpuInfo describe(int index) {
    GpuInfo gpu;
    gpu.index = index;
    cudaDeviceProp properties{};
    if (const cudaError_t status = cudaGetDeviceProperties(&properties, index); status != cudaSuccess) {
        gpu.problem = cudaGetErrorString(status);
        return gpu;
    }
    gpu.name = properties.name;
    gpu.major = properties.major;
    gpu.minor = properties.minor;
    gpu.memory = properties.totalGlobalMem;
    if (gpu.major * 10 + gpu.minor < kOldestCapability)
        gpu.problem = fmt::format("its compute capability is {}.{}, and 7.5 is needed", gpu.major, gpu.minor);
    return gpu;
}

}  // namespace

GpuInventory find_gpus() {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess || count == 0) return {{}, why_no_gpus(status)};
    GpuInventory inventory;
    for (int index = 0; index < count; ++index) inventory.gpus.push_back(describe(index));
    return inventory;
}

namespace gpu {

void use_device(int index) {
    const std::string action = fmt::format("use GPU {}", index);
    check(cudaSetDevice(index), action.c_str());
    check(load_kernels(), action.c_str());
}

void Device::restart_clock() {
    check(cudaSetDevice(index), "use the GPU");
    check(cudaEventRecord(origin_.get()), "record a GPU event");
    check(cudaStreamSynchronize(nullptr), "record a GPU event");
}

void ResidentChunks::reserve(std::size_t bytes) {
    for (size_ = bytes; size_ > 0; size_ /= 2) {
        try {
            memory_ = allocate_on_device(size_);
            return;
        } catch (const Error&) {
            continue;  // Chunks that find no room are streamed.
        }
    }
}

void ResidentChunks::clear(std::size_t chunk_count) {
    const std::lock_guard lock(mutex_);
    places_.assign(chunk_count, nullptr);
    used_ = 0;
}

std::byte* ResidentChunks::find(std::size_t chunk) const {
    const std::lock_guard lock(mutex_);
    return places_[chunk];
}

std::byte* ResidentChunks::admit(std::size_t chunk, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    if (bytes > size_ - used_) return nullptr;
    places_[chunk] = memory_.get() + used_;
    used_ += bytes;
    return places_[chunk];
}

}  // namespace gpu
}  // namespace strandline
