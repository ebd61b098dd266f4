// What the library may use of a machine. None of it changes a result.
#pragma once
#include <cstdint>
#include <string>

#include "gpu/gpu_scanner.hpp"

namespace strandline {

enum class DeviceChoice {
    automatic,  // The usable GPUs, or else the CPU.
    by_size,    // As automatic, but the CPU takes a job that would be over before a GPU has started.
    cpu,
    gpu,
};

struct Hardware {
    DeviceChoice device = DeviceChoice::automatic;
    GpuOptions gpu = {};
    unsigned threads = 0;           // 0 means all the cores that the process may use.
    std::uint64_t memory = 0;       // Bytes for the whole process; 0 means no limit.
    unsigned searches_at_once = 1;  // Each search keeps within its share of the memory for so many.
};

// That which the scan uses on this CPU, such as "AVX2".
[[nodiscard]] std::string cpu_instruction_set();

// How the limits are shared out. Where `memory` is 0, so are the shares, but for the engine's.
[[nodiscard]] unsigned all_threads(const Hardware& hardware);
[[nodiscard]] unsigned search_threads(const Hardware& hardware);
[[nodiscard]] std::uint64_t database_memory(const Hardware& hardware);
[[nodiscard]] std::uint64_t builder_memory(const Hardware& hardware);
[[nodiscard]] std::uint64_t engine_memory(const Hardware& hardware);
[[nodiscard]] std::uint64_t seed_memory(const Hardware& hardware);

}  // namespace strandline
