#include "index/blast/sequence_table.hpp"

#include <endian.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace strandline::blast {
namespace {

constexpr std::uint8_t kUnreadByte = 0xff;

}  // namespace

SequenceTable::SequenceTable(const VolumeHead& head, const VolumeFile& index, const VolumeFile& sequences,
                             std::uint64_t memory)
    : head_(head),
      index_(index),
      sequences_(sequences),
      block_starts_((std::uint64_t{head.sequence_count} + kBlockSequences - 1) / kBlockSequences),
      slots_(std::min<std::uint64_t>(block_starts_.size(), 16 + memory / (9 * kBlockSequences))) {}

SequenceTable::Extent SequenceTable::extent_of(std::uint32_t number) const {
    if (number >= head_.sequence_count) throw std::out_of_range("no such subject");
    const std::uint32_t block = number / kBlockSequences, i = number % kBlockSequences;
    Slot& slot = slots_[block % slots_.size()];
    const auto lock = lock_block(block, slot);
    const SequencePlace place = slot.place(i);
    std::uint64_t length = place.end - place.begin - 1;
    if (head_.alphabet == Alphabet::dna) {
        if (slot.bases_in_end[i] == kUnreadByte) read_last_bytes(slot, i);
        length = 4 * length + slot.bases_in_end[i];
    }
    // Buffers are sized by the stated length.
    if (length > head_.longest)
        throw_damaged(index_.path(), fmt::format("sequence {} is longer than the longest", number + 1));
    return {place.begin, static_cast<std::uint32_t>(length)};
}

std::vector<SequencePlace> SequenceTable::places_within(Range bytes) const {
    std::vector<SequencePlace> places;
    for (std::uint32_t block = block_at(bytes.begin); block < block_starts_.size(); ++block) {
        Slot& slot = slots_[block % slots_.size()];
        const auto lock = lock_block(block, slot);
        const auto after_first = std::upper_bound(slot.starts.begin() + 1, slot.starts.end(), bytes.begin);
        for (std::uint32_t i = after_first - slot.starts.begin() - 1;
             i + 1 < slot.starts.size() && slot.starts[i] < bytes.end; ++i)
            places.push_back(slot.place(i));
        if (slot.starts.back() >= bytes.end) break;
    }
    return places;
}

std::unique_lock<std::mutex> SequenceTable::lock_block(std::uint32_t block, Slot& slot) const {
    std::unique_lock lock(slot.mutex);
    if (slot.block == block) return lock;
    slot.block = kUnknown;
    const std::uint32_t first = block * kBlockSequences,
                        count = std::min(kBlockSequences, head_.sequence_count - first);
    slot.starts.resize(count + 1);
    read_offsets(VolumeHead::sequence_starts, first, slot.starts);
    if (head_.alphabet == Alphabet::dna) {
        slot.ends.resize(count);
        read_offsets(VolumeHead::ambiguity_starts, first, slot.ends);
        slot.bases_in_end.assign(count, kUnreadByte);
    }
    for (std::uint32_t i = 0; i < count; ++i)
        if (const SequencePlace place = slot.place(i);
            place.begin >= place.end || place.end > place.next || place.next > sequences_.size())
            throw_damaged(index_.path(), fmt::format("sequence {} is out of place", first + i + 1));
    slot.block = block;
    return lock;
}

void SequenceTable::read_offsets(VolumeHead::Table table, std::uint32_t first,
                                 std::vector<std::uint32_t>& out) const {
    index_.read(head_.place_of(table, first), 4 * out.size(), out.data());
    for (std::uint32_t& offset : out) offset = be32toh(offset);
}

// Short sequences share a read, since a scan will ask for the next ones too.
void SequenceTable::read_last_bytes(Slot& slot, std::uint32_t first) const {
    constexpr std::uint32_t kLongestStep = 4 << 10, kLongestRead = 64 << 10;
    const std::vector<std::uint32_t>& ends = slot.ends;
    std::uint32_t last = first;
    while (last + 1 < ends.size() && ends[last + 1] - ends[last] <= kLongestStep &&
           ends[last + 1] - ends[first] < kLongestRead)
        ++last;
    const std::size_t size = ends[last] - ends[first] + 1;
    const auto bytes = std::make_unique_for_overwrite<std::uint8_t[]>(size);
    sequences_.read(ends[first] - 1, size, bytes.get());
    for (std::uint32_t i = first; i <= last; ++i) slot.bases_in_end[i] = bytes[ends[i] - ends[first]] & 3;
}

// The last block that begins at or before the byte, or else the first.
std::uint32_t SequenceTable::block_at(std::uint64_t byte) const {
    if (block_starts_.empty()) return 0;
    const auto has_begun = [&](std::atomic<std::uint32_t>& start) {
        const std::uint64_t block = &start - block_starts_.data();
        if (start == 0)
            start = index_.number_at(head_.place_of(VolumeHead::sequence_starts, block * kBlockSequences));
        return start <= byte;
    };
    const auto second = block_starts_.begin() + 1;
    return std::partition_point(second, block_starts_.end(), has_begun) - second;
}

}  // namespace strandline::blast
