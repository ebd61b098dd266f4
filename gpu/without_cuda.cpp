// gpu_scanner.hpp in a build without CUDA.
#include "gpu/gpu_scanner.hpp"
#include "support/error.hpp"

namespace strandline {

GpuInventory find_gpus() { return {{}, "this build has no GPU support, because it was made without nvcc"}; }

std::unique_ptr<Scanner> make_gpu_scanner(const ChunkSource&, ThreadPool&, const GpuOptions&) {
    throw Error(Fault::gpu, find_gpus().problem);
}

}  // namespace strandline
