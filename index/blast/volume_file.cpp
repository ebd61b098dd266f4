#include "index/blast/volume_file.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "index/format.hpp"
#include "support/big_endian.hpp"
#include "support/error.hpp"

namespace strandline::blast {
namespace {

std::atomic<rlim_t> held_files = 0;

rlim_t most_held_files() {
    constexpr rlim_t kMost = 256;
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    return std::min(kMost, limit.rlim_cur / 4);
}

}  // namespace

void VolumeFile::Release::operator()(const RandomAccessFile* file) const {
    delete file;
    --held_files;
}

VolumeFile::VolumeFile(const std::string& path) : path_(path) {
    auto file = std::make_unique<const RandomAccessFile>(path);
    size_ = file->size();
    if (held_files >= most_held_files()) return;
    ++held_files;
    held_.reset(file.release());
}

RandomAccessFile VolumeFile::reopen() const {
    RandomAccessFile file(path_);
    if (file.size() != size_) throw Error(Fault::database, path_ + ": the file was changed while in use");
    return file;
}

void VolumeFile::read(std::uint64_t offset, std::size_t bytes, void* out) const {
    if (held_) return held_->read(offset, bytes, out);
    reopen().read(offset, bytes, out);
}

std::string VolumeFile::read(std::uint64_t offset, std::uint64_t bytes) const {
    if (offset > size_ || bytes > size_ - offset)
        throw_damaged(path_, "it ends too soon; is the file truncated?");
    std::string text(bytes, '\0');
    read(offset, bytes, text.data());
    return text;
}

std::uint32_t VolumeFile::number_at(std::uint64_t offset) const { return big_endian(read(offset, 4)); }

void VolumeFile::prefetch(std::uint64_t offset, std::uint64_t bytes) const {
    if (held_) return held_->prefetch(offset, bytes);
    reopen().prefetch(offset, bytes);
}

std::uint64_t VolumeFile::fingerprint() const {
    constexpr std::uint64_t kSamples = 64, kSampleBytes = 64 << 10;
    std::uint64_t hash = size_;
    for (std::uint64_t offset = 0; offset < size_; offset += std::max(kSampleBytes, size_ / kSamples)) {
        const std::string sample = read(offset, std::min(kSampleBytes, size_ - offset));
        hash = format::hash(format::bytes_of(std::array{hash, format::hash(sample)}));
    }
    return hash;
}

}  // namespace strandline::blast
