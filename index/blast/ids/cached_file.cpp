#include "index/blast/ids/cached_file.hpp"

#include <algorithm>

namespace strandline::blast {

CachedFile::CachedFile(std::string path, BlockCache& cache)
    : path_(std::move(path)), cache_(cache), number_(++cache.file_count_), size_(opened().size()) {}

std::string CachedFile::read(std::uint64_t offset, std::uint64_t bytes) const {
    if (offset > size_ || bytes > size_ - offset) damaged("it ends too soon; is the file truncated?");
    std::string text;
    text.reserve(bytes);
    for (std::uint64_t at = offset; text.size() < bytes; at = offset + text.size())
        text.append(block(at / BlockCache::kBlockBytes), at % BlockCache::kBlockBytes, bytes - text.size());
    return text;
}

const RandomAccessFile& CachedFile::opened() const {
    BlockCache::OpenFile& place = cache_.open_files_[number_ % BlockCache::kOpenFiles];
    if (place.file != number_) place = {number_, std::make_unique<RandomAccessFile>(path_)};
    return *place.handle;
}

const std::string& CachedFile::block(std::uint64_t number) const {
    constexpr std::uint64_t kFileStride = 2'654'435'761;  // Keeps the first blocks of the files apart.
    BlockCache::Block& place = cache_.blocks_[(number_ * kFileStride + number) % BlockCache::kBlocks];
    if (place.file != number_ || place.number != number) {
        const std::uint64_t offset = number * BlockCache::kBlockBytes;
        place.file = 0;  // The read may fail.
        place.bytes.resize(std::min<std::uint64_t>(BlockCache::kBlockBytes, size_ - offset));
        opened().read(offset, place.bytes.size(), place.bytes.data());
        place.file = number_;
        place.number = number;
    }
    return place.bytes;
}

}  // namespace strandline::blast
