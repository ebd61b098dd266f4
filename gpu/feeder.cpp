#include "gpu/feeder.hpp"

#include <algorithm>
#include <utility>

namespace strandline::gpu {

Feeder::Feeder(const ChunkSource& source, ThreadPool& pool, Device& device, std::span<std::byte> transit)
    : source_(source),
      pool_(pool),
      device_(device),
      transit_(transit),
      pinned_(allocate_pinned(transit.size() + kSparePages * device.resident.page_bytes())) {}

void Feeder::send_async(const Chunk& chunk) {
    wait_for_copy();
    delivery_ = device_.resident.plan(chunk, transit_);
    if (delivery_.reads.empty()) return;
    if (!source_.fits_in_memory()) prefetch_after(chunk);
    stage();
    const std::span<std::byte> pages = delivery_.page_memory, passing = delivery_.transit_memory;
    if (!passing.empty()) wait_async(stream_, released_);
    record(started_, stream_);
    if (!pages.empty()) upload_async({pinned_.get(), pages.size()}, pages, stream_);
    if (!passing.empty()) upload_async({pinned_.get() + pages.size(), passing.size()}, passing, stream_);
    record(copied_, stream_);
    copying_ = true;
    totals_.bytes += pages.size() + passing.size();
}

std::span<const PackedPart> Feeder::receive_async(const Stream& stream) {
    wait_async(stream, copied_);
    return delivery_.parts;
}

void Feeder::release_async(const Stream& stream) { record(released_, stream); }

FeedTotals Feeder::drain() {
    wait_for_copy();
    return std::exchange(totals_, {});
}

// One thread copies too slowly to keep up with the scan of a short query.
void Feeder::stage() {
    const double began = device_.host_clock.seconds();
    pool_.for_each_of_many(delivery_.reads.size(), [&](std::size_t i) {
        source_.read_packed(delivery_.reads[i].letters, pinned_.get() + delivery_.reads[i].offset);
    });
    totals_.staging.add(began, device_.host_clock.seconds());
}

// Where a chunk takes most of the letters that it spans, the next ones are taken to do the same.
void Feeder::prefetch_after(const Chunk& chunk) const {
    constexpr std::uint64_t kChunksAhead = 4;
    const Range spanned{chunk.parts.front().letters.begin, chunk.parts.back().letters.end};
    if (2 * chunk.letter_count() >= spanned.size())
        source_.prefetch({spanned.end, spanned.end + kChunksAhead * spanned.size()});
    else
        prefetch_chunk(source_, chunk);
}

void Feeder::wait_for_copy() {
    if (!std::exchange(copying_, false)) return;
    wait_for(copied_);
    device_.resident.mark_arrived(delivery_.new_pages);
    totals_.copies.add(device_.time_of(started_), device_.time_of(copied_));
}

}  // namespace strandline::gpu
