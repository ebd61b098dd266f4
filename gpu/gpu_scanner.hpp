// The full scan and the aligner on GPUs. This header is all that the program sees of CUDA.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scan/scanner.hpp"

namespace strandline {

struct GpuInfo {
    int index = 0;
    std::string name;
    std::string uuid;          // Bytes that are the same in every process, whatever index it has there.
    int major = 0, minor = 0;  // Compute capability.
    std::uint64_t memory = 0;  // Bytes.
    std::string problem;       // Why it cannot be used; empty if it can.
};

struct GpuInventory {
    std::vector<GpuInfo> gpus;
    std::string problem;  // Why there are none.
};

[[nodiscard]] GpuInventory find_gpus();

// How the scan takes maxima: with the DPX instructions, or with half-precision ones.
enum class GpuArithmetic { automatic, dpx, half };

inline constexpr int kTapeShapeCount = 3;

struct GpuOptions {
    std::vector<int> devices = {};  // One worker for each entry; empty means every usable GPU.
    std::uint64_t memory = 0;       // Bytes for each worker, beside CUDA's own; 0 means what is free.
    GpuArithmetic arithmetic = GpuArithmetic::automatic;
    double seconds_of_turn = 0.5;  // After which a scan gives way to that of another search.
    // For tests; 0 means chosen from the memory.
    std::uint32_t pool_capacity = 0, window_length = 0;
    std::uint64_t chunk_letters = 0;
    std::optional<int> tape_shape = std::nullopt;  // Forces one of the scan's kTapeShapeCount kernels.
    bool aligns_few = false;                       // Even a few small pairs are aligned on the GPU.
};

// Throws Fault::gpu, with the cause, if a device cannot be used.
[[nodiscard]] std::unique_ptr<Scanner> make_gpu_scanner(const ChunkSource& source, ThreadPool& pool,
                                                        const GpuOptions& options);

}  // namespace strandline
