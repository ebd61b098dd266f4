#include "search/kept_subjects.hpp"

#include <algorithm>
#include <bit>
#include <memory>

namespace strandline {
namespace {

constexpr std::uint64_t kBytesPerSlot = 256, kMostSlots = 1 << 19;
constexpr std::uint64_t kFrameNumbers = 7;  // From -3 to 3.

}  // namespace

KeptSubjects::KeptSubjects(const SearchContext& context, std::uint64_t memory)
    : context_(context),
      frames_of_subject_(context.subject_code ? kFrameNumbers : 1),
      room_(static_cast<std::int64_t>(memory)),
      slots_(std::bit_ceil(std::min(
          {context.subjects.bounds().size() * frames_of_subject_, memory / kBytesPerSlot, kMostSlots}))) {}

KeptSubjects::~KeptSubjects() {
    for (const auto& slot : slots_) delete slot.load();
}

const SubjectFrame* KeptSubjects::find(std::uint64_t subject, Range letters, int frame) const {
    constexpr std::int64_t kAllocatorBytes = 48;
    const std::uint64_t number = subject * frames_of_subject_ + (context_.subject_code ? frame + 3 : 0);
    std::atomic<const Kept*>& slot = slots_[number & (slots_.size() - 1)];
    const Kept* held = slot.load();
    if (held == nullptr) {
        const std::int64_t bytes = kAllocatorBytes + static_cast<std::int64_t>(sizeof(Kept) + letters.size());
        if (room_ < bytes) return nullptr;
        room_ -= bytes;
        auto fresh = std::make_unique<Kept>(Kept{number, SubjectFrame(context_, letters, frame)});
        fresh->frame.keep();
        if (slot.compare_exchange_strong(held, fresh.get())) held = fresh.release();
    }
    return held->number == number ? &held->frame : nullptr;
}

}  // namespace strandline
