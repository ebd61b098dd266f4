#include "api/hardware.hpp"

#include <algorithm>

#include "scan/cpu/lane_kernel.hpp"
#include "search/engine.hpp"
#include "support/memory.hpp"

namespace strandline {
namespace {

constexpr std::uint64_t kMebibyte = 1 << 20;

}  // namespace

std::string cpu_instruction_set() { return cpu::instruction_set(); }

unsigned all_threads(const Hardware& hardware) {
    return hardware.threads != 0 ? hardware.threads : usable_cores();
}

// A thread's share is for its alignments of long pairs, and for what its allocator holds back.
unsigned search_threads(const Hardware& hardware) {
    if (hardware.memory == 0) return all_threads(hardware);
    return std::clamp<std::uint64_t>(hardware.memory / (16 * kMebibyte), 1, all_threads(hardware));
}

// A search needs up to a gigabyte for queries, candidates and the GPU's buffers. The rest holds database.
std::uint64_t database_memory(const Hardware& hardware) {
    return std::max(hardware.memory / 4, hardware.memory - std::min(hardware.memory, 1024 * kMebibyte));
}

// The rest is for the program itself and for the reader's buffers.
std::uint64_t builder_memory(const Hardware& hardware) {
    return hardware.memory - std::min(hardware.memory / 4, 256 * kMebibyte);
}

// The other half is for the program, the database, the scanner and the queries.
std::uint64_t engine_memory(const Hardware& hardware) {
    const std::uint64_t memory = hardware.memory != 0 ? hardware.memory : allocatable_memory();
    return std::min(memory / 2 / hardware.searches_at_once, kAmpleSearchBytes);
}

std::uint64_t seed_memory(const Hardware& hardware) {
    return hardware.memory / 4 / hardware.searches_at_once;
}

}  // namespace strandline
