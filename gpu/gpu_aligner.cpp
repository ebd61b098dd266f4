#include "gpu/gpu_aligner.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace strandline::gpu {
namespace {

// About what a core aligns in the time that a launch takes to start and end.
constexpr std::uint64_t kCellsPerCoreBeforeGpuPays = 4'000'000;

void align_on_host(std::span<const PairSearch> pairs, std::span<const std::size_t> chosen,
                   const AlignResources& resources, std::span<PairAlignments> results) {
    std::vector<PairSearch> some;
    some.reserve(chosen.size());
    for (const std::size_t index : chosen) some.push_back(pairs[index]);
    std::vector<PairAlignments> found = CpuAligner().align(some, resources);
    for (std::size_t i = 0; i < chosen.size(); ++i) results[chosen[i]] = std::move(found[i]);
}

}  // namespace

std::vector<PairAlignments> GpuAligner::align(std::span<const PairSearch> pairs,
                                              const AlignResources& resources) const {
    std::vector<std::uint64_t> admitted_cells(pairs.size());
    resources.pool.for_each_of_many(pairs.size(), [&](std::size_t i) {
        if (devices_.front().admits(pairs[i]))
            admitted_cells[i] = std::uint64_t{pairs[i].query.length()} * pairs[i].subject->length();
    });
    std::vector<std::size_t> for_devices, for_host;
    for (std::size_t i = 0; i < pairs.size(); ++i)
        (admitted_cells[i] > 0 ? for_devices : for_host).push_back(i);
    const std::uint64_t cells = std::reduce(admitted_cells.begin(), admitted_cells.end());
    const std::uint64_t few = takes_few_ ? 0 : kCellsPerCoreBeforeGpuPays * resources.pool.size();
    if (cells <= few) return CpuAligner().align(pairs, resources);

    std::vector<PairAlignments> results(pairs.size());
    std::vector<std::size_t> handed_back;
    {
        const std::lock_guard lock(mutex_);
        const std::size_t share = (for_devices.size() + devices_.size() - 1) / devices_.size();
        for (std::span<const std::size_t> left = for_devices; !left.empty();) {
            resources.poll();
            for (DeviceAligner& device : devices_)
                left = left.subspan(
                    device.start_async(pairs, left.first(std::min(share, left.size())), resources.pool));
            align_on_host(pairs, std::exchange(for_host, {}), resources, results);
            for (DeviceAligner& device : devices_)
                wait_seconds_ += device.collect(results, handed_back, resources.pool) / devices_.size();
        }
    }
    pairs_aligned_ += for_devices.size() - handed_back.size();
    align_on_host(pairs, handed_back, resources, results);
    return results;
}

}  // namespace strandline::gpu
