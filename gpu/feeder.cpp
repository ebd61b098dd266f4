#include "gpu/feeder.hpp"

#include <algorithm>
#include <utility>

#include "gpu/memory_plan.hpp"

namespace strandline::gpu {

Feeder::Feeder(const SubjectSource& source, ThreadPool& pool, Device& device, std::span<std::byte> transit)
    : source_(source),
      pool_(pool),
      device_(device),
      transit_(transit),
      pinned_(allocate_pinned(transit.size())) {}

void Feeder::send_async(std::size_t index, const Chunk& chunk) {
    place_ = device_.resident.find(index);
    if (place_ != nullptr) return;
    const std::size_t size = packed_size(chunk.letters.size(), source_.alphabet());
    if (size > transit_.size()) throw std::logic_error("a chunk is larger than its buffer");
    wait_for_copy();
    stage(chunk.letters);
    place_ = device_.resident.admit(index, size);
    if (place_ == nullptr) {
        place_ = transit_.data();
        wait_async(stream_, released_);
    }
    record(started_, stream_);
    upload_async({pinned_.get(), size}, std::span(place_, size), stream_);
    record(copied_, stream_);
    copying_ = true;
    totals_.bytes += size;
}

const std::uint32_t* Feeder::receive_async(const Stream& stream) {
    wait_async(stream, copied_);
    return reinterpret_cast<const std::uint32_t*>(place_);
}

void Feeder::release_async(const Stream& stream) { record(released_, stream); }

FeedTotals Feeder::drain() {
    wait_for_copy();
    return std::exchange(totals_, {});
}

// One thread copies too slowly to keep up with the scan of a short query.
void Feeder::stage(Range letters) {
    constexpr std::uint64_t kSlice = 1 << 19, kChunksAhead = 4;
    const double began = device_.host_clock.seconds();
    const std::uint64_t ahead = std::min(letters.end + kChunksAhead * letters.size(), source_.letter_count());
    if (!source_.fits_in_memory()) source_.prefetch({letters.end, ahead});
    pool_.for_each((letters.size() + kSlice - 1) / kSlice, [&](std::size_t slice) {
        const std::uint64_t begin = letters.begin + slice * kSlice;
        source_.read_packed({begin, std::min(begin + kSlice, letters.end)},
                            pinned_.get() + packed_bytes(slice * kSlice, source_.alphabet()));
    });
    totals_.staging.add(began, device_.host_clock.seconds());
}

void Feeder::wait_for_copy() {
    if (!std::exchange(copying_, false)) return;
    wait_for(copied_);
    totals_.copies.add(device_.time_of(started_), device_.time_of(copied_));
}

}  // namespace strandline::gpu
