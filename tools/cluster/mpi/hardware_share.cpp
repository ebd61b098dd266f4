#include "cluster/mpi/hardware_share.hpp"

#include <algorithm>

#include "program/text.hpp"

namespace strandline {
namespace {

void take_gpus(GpuOptions& options, int local_rank, int local_size) {
    std::vector<GpuInfo> gpus = find_gpus().gpus;
    std::erase_if(gpus, [](const GpuInfo& gpu) { return !gpu.problem.empty(); });
    const int count = static_cast<int>(gpus.size());
    if (count == 0) return;  // The search says why.
    if (count >= local_size) {
        // Ranks get equal work, so a GPU that is left over would not shorten the job.
        const int each = count / local_size;
        for (int i = 0; i < each; ++i) options.devices.push_back(gpus[local_rank * each + i].index);
        return;
    }
    const GpuInfo& gpu = gpus[local_rank % count];
    options.devices = {gpu.index};
    // Ranks that start together would each take all that is free. A quarter is left for their CUDA contexts.
    const int sharers = (local_size + count - 1) / count;
    if (options.memory == 0) options.memory = gpu.memory / 4 * 3 / sharers;
}

}  // namespace

void take_own_share(Hardware& hardware, const Arguments& arguments, const World& world, Console& console) {
    const unsigned cores = usable_cores();
    if (!arguments.has("threads"))
        hardware.threads = std::max(1U, cores / world.core_sharers());
    else if (hardware.threads > cores)
        console.warn("rank 0 has " + counted(hardware.threads, "thread") + " but may use only " +
                     counted(cores, "core") + "; if mpirun bound it, add --bind-to none");
    if (world.local_size() > 1 && hardware.device != Device::cpu && !hardware.seeds && !arguments.has("gpus"))
        take_gpus(hardware.gpu, world.local_rank(), world.local_size());
}

}  // namespace strandline
