#include "commands/searcher.hpp"

#include <algorithm>

#include "commands/sources.hpp"
#include "scan/cpu/cpu_scanner.hpp"
#include "support/memory.hpp"

namespace strandline {
namespace {

// About what one core scans in the half second that a GPU takes to start and stop.
constexpr double kCellsPerCoreBeforeGpuPays = 2e10;

// A thread's share is for its alignments of long pairs, and for what its allocator holds back.
unsigned affordable_threads(const Hardware& hardware) {
    constexpr std::uint64_t kBytesPerThread = 16 << 20;
    if (hardware.memory == 0) return hardware.threads;
    return std::clamp<std::uint64_t>(hardware.memory / kBytesPerThread, 1, hardware.threads);
}

// The other half is for the program, the database, the scanner and the queries.
std::uint64_t engine_memory(const Hardware& hardware) {
    return std::min((hardware.memory != 0 ? hardware.memory : allocatable_memory()) / 2, kAmpleSearchBytes);
}

}  // namespace

std::unique_ptr<Database> open_named_subjects(const SearchSettings& settings, ThreadPool& pool,
                                              Console& console) {
    return open_source(locate_database(settings.database, settings.database_type), settings.hardware.memory,
                       pool, console);
}

Searcher::Searcher(const SearchSettings& settings, Console& console, const OpenSubjects& open)
    : hardware_(settings.hardware),
      console_(console),
      pool_(affordable_threads(hardware_)),
      database_(open(settings, pool_, console)) {
    if (hardware_.device == Device::automatic || hardware_.device == Device::gpu) start_gpu();
}

void Searcher::expect_cells(double cells) {
    if (hardware_.device == Device::by_size && cells > kCellsPerCoreBeforeGpuPays * pool_.size()) start_gpu();
}

Engine& Searcher::engine() {
    if (!engine_) engine_.emplace(*database_, make_scanner(), pool_, engine_memory(hardware_));
    return *engine_;
}

void Searcher::start_gpu() {
    if (hardware_.seeds) return;
    gpu_ =
        std::async(std::launch::async, [this] { return make_gpu_scanner(*database_, pool_, hardware_.gpu); });
}

std::unique_ptr<Scanner> Searcher::make_scanner() {
    if (hardware_.seeds)
        return make_seed_scanner(*database_, pool_, {hardware_.seeds->word_size, hardware_.memory / 4});
    try {
        if (gpu_.valid()) return gpu_.get();
    } catch (const Error& error) {
        if (error.fault() != Fault::gpu || hardware_.device == Device::gpu) throw;
        console_.note(std::string("using the CPU: ") + error.what());
    }
    return make_cpu_scanner(*database_, pool_);
}

}  // namespace strandline
