#include "gpu/gpu_aligner.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "align/guessed_rivals.hpp"

namespace strandline::gpu {
namespace {

// About what a core aligns in the time that a launch takes to start and end.
constexpr std::uint64_t kCellsPerCoreBeforeGpuPays = 4'000'000;
// Such pairs fill few of a warp's lanes. The cores take more of them, and do not wait for a busy GPU.
constexpr std::uint64_t kCellsOfSmallPair = 1 << 16;
// Among small pairs, a larger one would keep the launch running after all the others have ended.
constexpr std::uint64_t kMostCellsAmongSmallPairs = 100'000;
// For a slot, in seconds. A wait lasts about ten times as long as the cores would need.
constexpr double kLeastPatience = 1, kCellsPerSecondOfPatience = 1e8;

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
    return align_with_guessed_rivals(
        pairs, resources.pool, [&](std::span<const PairSearch> some) { return share_out(some, resources); });
}

std::vector<PairAlignments> GpuAligner::share_out(std::span<const PairSearch> pairs,
                                                  const AlignResources& resources) const {
    std::vector<std::uint64_t> admitted_cells(pairs.size());
    resources.pool.for_each_of_many(pairs.size(), [&](std::size_t i) {
        if (slots_.admits(pairs[i]))
            admitted_cells[i] = std::uint64_t{pairs[i].query.length()} * pairs[i].subject->length();
    });
    std::vector<std::size_t> for_devices, for_host;
    for (std::size_t i = 0; i < pairs.size(); ++i)
        (admitted_cells[i] > 0 ? for_devices : for_host).push_back(i);
    const std::uint64_t cells = std::reduce(admitted_cells.begin(), admitted_cells.end());
    const bool are_small = cells <= kCellsOfSmallPair * for_devices.size();
    const std::uint64_t few = takes_few_ ? 0 : kCellsPerCoreBeforeGpuPays * resources.pool.size();
    if (cells <= few) return CpuAligner().align(pairs, resources);

    std::vector<PairAlignments> results(pairs.size());
    std::vector<std::size_t> handed_back;
    {
        using enum AlignerSlots::Size;
        // Other searches may hold the slots for as long as their slowest pairs take on the host.
        const double patience = kLeastPatience + cells / (kCellsPerSecondOfPatience * resources.pool.size());
        const AlignerSlots::Taken slot = slots_.take(are_small && resources.pool.size() == 1 ? small : large,
                                                     takes_few_ || !are_small ? patience : 0);
        if (!slot) return CpuAligner().align(pairs, resources);
        std::deque<DeviceAligner>& devices = *slot;
        std::erase_if(for_devices, [&](std::size_t i) {
            const bool is_too_large =
                !devices.front().admits(pairs[i]) ||
                (are_small && !takes_few_ && admitted_cells[i] > kMostCellsAmongSmallPairs);
            if (is_too_large) for_host.push_back(i);
            return is_too_large;
        });
        const std::size_t share = (for_devices.size() + devices.size() - 1) / devices.size();
        for (std::span<const std::size_t> left = for_devices; !left.empty();) {
            resources.poll();
            for (DeviceAligner& device : devices)
                left = left.subspan(
                    device.start_async(pairs, left.first(std::min(share, left.size())), resources.pool));
            align_on_host(pairs, std::exchange(for_host, {}), resources, results);
            for (DeviceAligner& device : devices)
                wait_seconds_ += device.collect(results, handed_back, resources.pool) / devices.size();
        }
    }
    pairs_aligned_ += for_devices.size() - handed_back.size();
    for_host.insert(for_host.end(), handed_back.begin(), handed_back.end());
    align_on_host(pairs, for_host, resources, results);
    return results;
}

}  // namespace strandline::gpu
