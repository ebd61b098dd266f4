// Small reads at random from many files, with bounds on the memory and the open files that serve them.
#pragma once
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "index/random_access.hpp"

namespace strandline::blast {

// What several CachedFiles share. It is for one thread at a time, and outlives them.
class BlockCache {
    friend class CachedFile;
    static constexpr std::size_t kBlockBytes = 4096, kBlocks = 8192, kOpenFiles = 32;

    struct Block {
        std::size_t file = 0;  // Files count from 1.
        std::uint64_t number = 0;
        std::string bytes;
    };
    struct OpenFile {
        std::size_t file = 0;
        std::unique_ptr<RandomAccessFile> handle;
    };

    std::size_t file_count_ = 0;
    // Each block and each file has one place, which it takes from whatever was there.
    std::vector<Block> blocks_{kBlocks};
    std::vector<OpenFile> open_files_{kOpenFiles};
};

// Every failure throws Fault::database.
class CachedFile {
public:
    CachedFile(std::string path, BlockCache& cache);

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t bytes) const;
    [[noreturn]] void damaged(const std::string& cause) const { throw_damaged(path_, cause); }

private:
    [[nodiscard]] const RandomAccessFile& opened() const;
    [[nodiscard]] const std::string& block(std::uint64_t number) const;

    std::string path_;
    BlockCache& cache_;
    std::size_t number_;
    std::uint64_t size_;
};

}  // namespace strandline::blast
