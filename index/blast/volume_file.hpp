// One of the files of a BLAST database, which may have more of them than a process may hold open.
#pragma once
#include <cstdint>
#include <memory>
#include <string>

#include "index/random_access.hpp"

namespace strandline::blast {

// The first few hundred of a process stay open, and the others are opened for each read. Every failure throws
// Fault::database.
class VolumeFile {
public:
    explicit VolumeFile(const std::string& path);

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }

    void read(std::uint64_t offset, std::size_t bytes, void* out) const;
    [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t bytes) const;
    [[nodiscard]] std::uint32_t number_at(std::uint64_t offset) const;  // Big-endian.
    void prefetch(std::uint64_t offset, std::uint64_t bytes) const;

    // Of the size and of a few megabytes from all over the file, since BLAST stores no checksum.
    [[nodiscard]] std::uint64_t fingerprint() const;

private:
    struct Release {
        void operator()(const RandomAccessFile* file) const;
    };
    [[nodiscard]] RandomAccessFile reopen() const;

    std::string path_;
    std::uint64_t size_ = 0;
    std::unique_ptr<const RandomAccessFile, Release> held_;
};

}  // namespace strandline::blast
