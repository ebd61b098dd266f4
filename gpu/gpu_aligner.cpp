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

void align_on_host(std::span<const PairSearch> pairs, std::span<const std::size_t> chosen,
                   const AlignResources& resources, std::span<PairAlignments> results) {
    std::vector<PairSearch> some;
    some.reserve(chosen.size());
    for (const std::size_t index : chosen) some.push_back(pairs[index]);
    std::vector<PairAlignments> found = CpuAligner().align(some, resources);
    for (std::size_t i = 0; i < chosen.size(); ++i) results[chosen[i]] = std::move(found[i]);
}

}  // namespace

class GpuAligner::TakenSlot {
public:
    // Unless it `waits`, it may get none.
    TakenSlot(const GpuAligner& owner, bool waits) : owner_(owner) {
        std::unique_lock lock(owner.mutex_);
        const auto first_free = [&] { return std::ranges::find(owner.slots_, false, &Slot::is_taken); };
        if (waits) owner.slot_freed_.wait(lock, [&] { return first_free() != owner.slots_.end(); });
        if (first_free() == owner.slots_.end()) return;
        slot_ = &*first_free();
        slot_->is_taken = true;
    }
    ~TakenSlot() {
        if (slot_ == nullptr) return;
        const std::lock_guard lock(owner_.mutex_);
        slot_->is_taken = false;
        owner_.slot_freed_.notify_one();
    }
    TakenSlot(const TakenSlot&) = delete;
    TakenSlot& operator=(const TakenSlot&) = delete;

    explicit operator bool() const { return slot_ != nullptr; }
    [[nodiscard]] std::deque<DeviceAligner>& devices() const { return slot_->devices; }

private:
    const GpuAligner& owner_;
    Slot* slot_ = nullptr;
};

void GpuAligner::add_device(const Device& device, std::uint64_t memory) {
    // With less, a slot would leave ordinary pairs to the host.
    constexpr std::uint64_t kLeastSlotBytes = 3ULL << 29, kMostSlots = 3, kAlignment = 1 << 20;
    const std::uint64_t count = std::clamp<std::uint64_t>(memory / kLeastSlotBytes, 1, kMostSlots);
    while (slots_.size() < count) slots_.emplace_back();
    for (Slot& slot : slots_)
        slot.devices.emplace_back(device, count == 1 ? memory : memory / count / kAlignment * kAlignment);
}

std::vector<PairAlignments> GpuAligner::align(std::span<const PairSearch> pairs,
                                              const AlignResources& resources) const {
    return align_with_guessed_rivals(
        pairs, resources.pool, [&](std::span<const PairSearch> some) { return share_out(some, resources); });
}

std::vector<PairAlignments> GpuAligner::share_out(std::span<const PairSearch> pairs,
                                                  const AlignResources& resources) const {
    std::vector<std::uint64_t> admitted_cells(pairs.size());
    resources.pool.for_each_of_many(pairs.size(), [&](std::size_t i) {
        if (slots_.front().devices.front().admits(pairs[i]))
            admitted_cells[i] = std::uint64_t{pairs[i].query.length()} * pairs[i].subject->length();
    });
    std::vector<std::size_t> for_devices, for_host;
    for (std::size_t i = 0; i < pairs.size(); ++i)
        (admitted_cells[i] > 0 ? for_devices : for_host).push_back(i);
    const std::uint64_t cells = std::reduce(admitted_cells.begin(), admitted_cells.end());
    const bool are_small = cells <= kCellsOfSmallPair * for_devices.size();
    const std::uint64_t few =
        takes_few_ ? 0 : kCellsPerCoreBeforeGpuPays * resources.pool.size() * (are_small ? 4 : 1);
    if (cells <= few) return CpuAligner().align(pairs, resources);

    std::vector<PairAlignments> results(pairs.size());
    std::vector<std::size_t> handed_back;
    {
        const TakenSlot slot(*this, takes_few_ || !are_small);
        if (!slot) return CpuAligner().align(pairs, resources);
        std::deque<DeviceAligner>& devices = slot.devices();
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
    align_on_host(pairs, handed_back, resources, results);
    return results;
}

}  // namespace strandline::gpu
