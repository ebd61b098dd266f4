#include "gpu/aligner_slots.hpp"

#include <algorithm>
#include <chrono>

namespace strandline::gpu {

void AlignerSlots::add_device(const Device& device, std::uint64_t bytes) {
    if (slots_.empty()) cut_into_slots(bytes);
    memories_.push_back({device, allocate_on_device(bytes)});
    make_aligners(slots_.front());
}

void AlignerSlots::cut_into_slots(std::uint64_t bytes) {
    // With less, a large slot would leave ordinary pairs to the host.
    constexpr std::uint64_t kLeastLargeBytes = 3ULL << 29, kMostLarge = 3, kSmallInLarge = 16;
    const auto cut = [&](Range whole, std::uint64_t count, Size size) {
        const std::uint64_t each = whole.size() / count / kBufferAlignment * kBufferAlignment;
        for (std::uint64_t i = 0; i < count; ++i)
            slots_.push_back({size, {whole.begin + i * each, whole.begin + (i + 1) * each}});
    };
    cut({0, bytes}, std::clamp<std::uint64_t>(bytes / kLeastLargeBytes, 1, kMostLarge), Size::large);
    if (slots_.size() > 1) cut(slots_.back().bytes, kSmallInLarge, Size::small);
}

void AlignerSlots::make_aligners(Slot& slot) const {
    while (slot.aligners.size() < memories_.size()) {
        const auto& [device, bytes] = memories_[slot.aligners.size()];
        check(cudaSetDevice(device.index), "use the GPU");
        slot.aligners.emplace_back(device, std::span(bytes.get() + slot.bytes.begin, slot.bytes.size()));
    }
}

AlignerSlots::Slot* AlignerSlots::find_free(Size size) {
    const auto found = std::ranges::find_if(slots_, [&](const Slot& slot) {
        return slot.size == size && std::ranges::none_of(slots_, [&](const Slot& other) {
                   return other.is_taken && other.bytes.begin < slot.bytes.end &&
                          slot.bytes.begin < other.bytes.end;
               });
    });
    return found != slots_.end() ? &*found : nullptr;
}

AlignerSlots::Taken AlignerSlots::take(Size size, double patience) {
    if (slots_.size() == 1) size = Size::large;
    std::unique_lock lock(mutex_);
    if (patience > 0)
        slot_freed_.wait_for(lock, std::chrono::duration<double>(patience),
                             [&] { return find_free(size) != nullptr; });
    Slot* const slot = find_free(size);
    if (slot == nullptr) return nullptr;
    slot->is_taken = true;
    lock.unlock();
    Taken taken(&slot->aligners, [this, slot](std::deque<DeviceAligner>*) {
        const std::lock_guard freeing(mutex_);
        slot->is_taken = false;
        slot_freed_.notify_all();
    });
    make_aligners(*slot);
    return taken;
}

}  // namespace strandline::gpu
