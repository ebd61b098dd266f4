#include "mpi/hardware_share.hpp"

#include <algorithm>

#include "mpi/gpu_shares.hpp"
#include "program/text.hpp"
#include "resume/encoding.hpp"

namespace strandline {
namespace {

// Rank 0 collects what every rank sees, and tells them all.
std::vector<GpuNames> exchange_names(const GpuNames& own, World& world) {
    if (world.rank() != 0) {
        world.send(0, Topic::gpus, to_bytes(own));
        return from_bytes<std::vector<GpuNames>>(world.receive(0, Topic::gpus));
    }
    std::vector<GpuNames> all = {own};
    for (int rank = 1; rank < world.size(); ++rank)
        all.push_back(from_bytes<GpuNames>(world.receive(rank, Topic::gpus)));
    world.send_to_others(Topic::gpus, to_bytes(all));
    return all;
}

// A rank without `gpus` takes part, but changes nothing.
void take_gpus(GpuOptions& options, std::vector<GpuInfo> gpus, World& world) {
    std::erase_if(gpus, [](const GpuInfo& gpu) { return !gpu.problem.empty(); });
    GpuNames names(gpus.size());
    std::ranges::transform(gpus, names.begin(), &GpuInfo::uuid);
    const GpuShare share = share_of_gpus(exchange_names(names, world), world.rank());
    if (share.gpus.size() == gpus.size() && share.sharers == 1) return;  // The default takes them all.
    for (const GpuInfo& gpu : gpus) {
        if (std::ranges::count(share.gpus, gpu.uuid) == 0) continue;
        options.devices.push_back(gpu.index);
        // Ranks that start together would each take all that is free. A quarter is left for their CUDA
        // contexts.
        if (options.memory == 0 && share.sharers > 1) options.memory = gpu.memory / 4 * 3 / share.sharers;
    }
}

}  // namespace

void take_own_share(Hardware& hardware, const Arguments& arguments, World& world, Console& console) {
    const unsigned cores = usable_cores();
    if (hardware.threads == 0)
        hardware.threads = std::max(1U, cores / world.core_sharers());
    else if (hardware.threads > cores)
        console.warn("rank 0 has " + counted(hardware.threads, "thread") + " but may use only " +
                     counted(cores, "core") + "; if mpirun bound it, add --bind-to none");
    const bool may_share =
        world.local_size() > 1 && hardware.device != DeviceChoice::cpu && !arguments.has("gpus");
    take_gpus(hardware.gpu, may_share ? find_gpus().gpus : std::vector<GpuInfo>(), world);
}

}  // namespace strandline
