#include "gpu/device.hpp"

#include <fmt/format.h>

#include <algorithm>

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
    if (status == cudaErrorInitializationError)
        return "CUDA cannot start, probably because this process was forked from one that had started it";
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
    gpu.uuid.assign(properties.uuid.bytes, sizeof properties.uuid.bytes);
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

int use_device(int index) {
    const std::string action = fmt::format("use GPU {}", index);
    check(cudaSetDevice(index), action.c_str());
    int code_version = 0;
    check(load_kernels(code_version), action.c_str());
    return code_version;
}

void Device::restart_clock() {
    check(cudaSetDevice(index), "use the GPU");
    check(cudaEventRecord(origin_.get()), "record a GPU event");
    check(cudaStreamSynchronize(nullptr), "record a GPU event");
}

void Device::reserve_pages(std::size_t most_bytes) {
    for (std::size_t bytes = std::min(resident.bytes_of_all(), most_bytes); bytes > 0; bytes /= 2) {
        try {
            page_memory_ = allocate_on_device(bytes);
            spare_bytes_ = most_bytes - bytes;
            return resident.set_memory({page_memory_.get(), bytes});
        } catch (const Error&) {
            continue;  // Letters that find no room are streamed.
        }
    }
}

}  // namespace gpu
}  // namespace strandline
