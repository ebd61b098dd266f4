#include "api/searcher.hpp"

#include "scan/cpu/cpu_scanner.hpp"
#include "scan/seeds/seed_scanner.hpp"

namespace strandline {
namespace {

// About what one core scans in the half second that a GPU takes to start and stop.
constexpr double kCellsPerCoreBeforeGpuPays = 2e10;

}  // namespace

Searcher::Searcher(std::shared_ptr<const Database> database, Hardware hardware)
    : database_(std::move(database)), hardware_(std::move(hardware)), pool_(search_threads(hardware_)) {
    if (hardware_.device == DeviceChoice::automatic || hardware_.device == DeviceChoice::gpu) start_gpus();
}

void Searcher::expect_cells(double cells) {
    if (hardware_.device == DeviceChoice::by_size && cells > kCellsPerCoreBeforeGpuPays * pool_.size())
        start_gpus();
}

std::shared_ptr<Engine> Searcher::exact_engine(const MessageSink& note) {
    std::unique_lock lock(mutex_);
    const std::shared_future<std::shared_ptr<Engine>> on_gpus = gpu_engine_;
    lock.unlock();
    try {
        if (on_gpus.valid()) return on_gpus.get();
    } catch (const Error& error) {
        if (error.fault() != Fault::gpu || hardware_.device == DeviceChoice::gpu) throw;
        if (note) note(std::string("using the CPU: ") + error.what());
    }
    return engine_with(make_cpu_scanner(*database_, pool_));
}

std::shared_ptr<Engine> Searcher::seed_engine(int word_size, const SubjectTotals& subjects,
                                              const SearchOptions& options) {
    return engine_with(
        make_seed_scanner(*database_, subjects, options.scoring, pool_,
                          {word_size, seed_memory(hardware_), options.x_drops(), options.tuning}));
}

void Searcher::start_gpus() {
    const std::lock_guard lock(mutex_);
    if (gpu_engine_.valid()) return;
    gpu_engine_ = std::async(std::launch::async, [this] {
        return engine_with(make_gpu_scanner(*database_, pool_, hardware_.gpu));
    });
}

std::shared_ptr<Engine> Searcher::engine_with(std::unique_ptr<Scanner> scanner) {
    return std::make_shared<Engine>(*database_, std::move(scanner), pool_, engine_memory(hardware_));
}

}  // namespace strandline
