#include "index/container_reader.hpp"

#include <fmt/format.h>

#include <utility>

#include "support/error.hpp"

namespace strandline {
namespace {

using format::kBlockBytes;
constexpr std::uint64_t kBlocksPerRead = 64;  // Few enough to be hashed while still in the CPU's cache.

constexpr std::uint64_t blocks_in(std::uint64_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes; }

}  // namespace

struct ContainerReader::CachedBlock {
    std::uint64_t number;
    std::array<char, kBlockBytes> bytes;
};

ContainerReader::ContainerReader(std::unique_ptr<RandomAccessBytes> source, std::string name,
                                 std::uint64_t cache_bytes)
    : source_(std::move(source)),
      name_(std::move(name)),
      cache_(std::min(blocks_in(source_->size()), cache_bytes / kBlockBytes) + 1) {
    read_header();
    read_footer();
    read_directory();
}

ContainerReader::~ContainerReader() {
    for (const auto& slot : cache_) delete slot.load();
}

void ContainerReader::read_header() {
    format::Header header{};
    source_->read(0, std::min<std::uint64_t>(sizeof header, file_bytes()), &header);
    if (header.magic != format::kMagic) throw Error(Fault::database, name_ + ": not a Strandline database");
    if (file_bytes() < sizeof header + sizeof footer_) damaged("it ends too soon; is the file truncated?");
    version_ = header.version;
    if (version_ == 0 || version_ > format::kNewestVersion)
        throw Error(
            Fault::database,
            fmt::format("{}: the database has format version {}, but this Strandline reads versions 1 to {}",
                        name_, version_, format::kNewestVersion));
}

void ContainerReader::read_footer() {
    source_->read(file_bytes() - sizeof footer_, sizeof footer_, &footer_);
    if (footer_.checksum !=
        format::hash(format::bytes_of(footer_).substr(0, offsetof(format::Footer, checksum))))
        damaged("it does not end as a database does; is the file truncated?");
    block_count_ = blocks_in(footer_.body_bytes);
    if (footer_.body_bytes > file_bytes() ||
        footer_.body_bytes + block_count_ * sizeof(std::uint64_t) + sizeof footer_ != file_bytes())
        damaged("bytes were added or lost");
}

void ContainerReader::read_directory() {
    const Range directory{footer_.directory_offset, footer_.body_bytes};
    format::DirectoryEntry entry{};
    if (directory.begin > directory.end || directory.size() % sizeof entry != 0)
        damaged("its directory is out of place");
    std::array<bool, format::kSectionCount> seen{};
    for (std::uint64_t offset = directory.begin; offset < directory.end; offset += sizeof entry) {
        read_body(offset, sizeof entry, reinterpret_cast<char*>(&entry));
        if (entry.offset > directory.begin || entry.bytes > directory.begin - entry.offset)
            damaged("a section is out of place");
        const std::uint64_t index = entry.section - 1;
        if (index < seen.size()) {
            if (std::exchange(seen[index], true)) damaged("a section is repeated");
            sections_[index] = {entry.offset, entry.offset + entry.bytes};
        } else if (entry.flags & format::kRequired) {
            throw Error(Fault::database, fmt::format("{}: the database needs a newer Strandline (section {})",
                                                     name_, std::uint64_t{entry.section}));
        }
    }
    for (std::uint32_t number = 1; number <= seen.size(); ++number)
        if (!seen[number - 1] && format::is_mandatory(static_cast<format::Section>(number), version_))
            damaged("a section is missing");
}

Range ContainerReader::place_of(format::Section section) const {
    return sections_[static_cast<std::size_t>(section) - 1];
}

std::uint64_t ContainerReader::locate(format::Section section, std::uint64_t offset,
                                      std::uint64_t bytes) const {
    const Range place = place_of(section);
    if (offset > place.size() || bytes > place.size() - offset)
        damaged("it points past the end of a section");
    return place.begin + offset;
}

// At most kBlocksPerRead blocks.
void ContainerReader::read_blocks(Range blocks, char* out) const {
    const std::uint64_t offset = blocks.begin * kBlockBytes;
    const std::string_view bytes(out, std::min(blocks.size() * kBlockBytes, footer_.body_bytes - offset));
    std::array<std::uint64_t, kBlocksPerRead> checksums;
    source_->read(offset, bytes.size(), out);
    source_->read(footer_.body_bytes + blocks.begin * sizeof checksums[0],
                  blocks.size() * sizeof checksums[0], checksums.data());
    for (std::size_t i = 0; i < blocks.size(); ++i)
        if ((format::hash(bytes.substr(i * kBlockBytes, kBlockBytes)) ^ fingerprint()) != checksums[i])
            damaged(fmt::format("wrong checksum for the block at byte {}", offset + i * kBlockBytes));
}

// Whole blocks go straight to `out`. The ends pass through a buffer, and so does all of a short read, which
// then takes fewer system calls.
void ContainerReader::read_body(std::uint64_t offset, std::size_t bytes, char* out) const {
    std::array<char, 16 * kBlockBytes> buffer;
    while (bytes > 0) {
        const std::uint64_t block = offset / kBlockBytes, skip = offset % kBlockBytes;
        const bool is_short = skip + bytes <= buffer.size();
        std::size_t count = 0;
        if (is_short || skip > 0) {
            count = is_short ? bytes : kBlockBytes - skip;
            read_blocks({block, blocks_in(offset + count)}, buffer.data());
            std::copy_n(buffer.data() + skip, count, out);
        } else {
            count = std::min(bytes / kBlockBytes, kBlocksPerRead) * kBlockBytes;
            read_blocks({block, blocks_in(offset + count)}, out);
        }
        offset += count;
        out += count;
        bytes -= count;
    }
}

void ContainerReader::read(format::Section section, std::uint64_t offset, std::size_t bytes,
                           void* out) const {
    read_body(locate(section, offset, bytes), bytes, static_cast<char*>(out));
}

// Null if another block has the slot.
const ContainerReader::CachedBlock* ContainerReader::cached(std::uint64_t block) const {
    const bool has_own_slot = block_count_ <= cache_.size();  // It spares a read from memory.
    auto& slot = cache_[has_own_slot ? block : block % cache_.size()];
    const CachedBlock* held = slot.load();
    if (!held) {
        auto fresh = std::make_unique_for_overwrite<CachedBlock>();
        fresh->number = block;
        read_blocks({block, block + 1}, fresh->bytes.data());
        if (slot.compare_exchange_strong(held, fresh.get())) held = fresh.release();
    }
    return has_own_slot || held->number == block ? held : nullptr;
}

void ContainerReader::look_up(format::Section section, std::uint64_t offset, std::size_t bytes,
                              void* out) const {
    offset = locate(section, offset, bytes);
    for (auto* next = static_cast<char*>(out); bytes > 0;) {
        const CachedBlock* block = bytes <= kBlockBytes ? cached(offset / kBlockBytes) : nullptr;
        if (block == nullptr) return read_body(offset, bytes, next);
        const std::uint64_t skip = offset % kBlockBytes, count = std::min(bytes, kBlockBytes - skip);
        next = std::copy_n(block->bytes.data() + skip, count, next);
        offset += count;
        bytes -= count;
    }
}

void ContainerReader::prefetch(format::Section section, std::uint64_t offset, std::uint64_t bytes) const {
    offset = locate(section, offset, bytes);
    source_->prefetch(offset, bytes);
    source_->prefetch(footer_.body_bytes + offset / kBlockBytes * sizeof(std::uint64_t),
                      (blocks_in(bytes) + 1) * sizeof(std::uint64_t));
}

void ContainerReader::verify(ThreadPool& pool) const {
    pool.for_each((block_count_ + kBlocksPerRead - 1) / kBlocksPerRead, [&](std::size_t part) {
        const Range blocks{part * kBlocksPerRead, std::min(block_count_, (part + 1) * kBlocksPerRead)};
        std::vector<char> buffer(blocks.size() * kBlockBytes);
        read_blocks(blocks, buffer.data());
    });
}

}  // namespace strandline
