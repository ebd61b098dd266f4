// Bytes that can be read at any offset, from several threads.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string>

#include "support/descriptor.hpp"

namespace strandline {

class RandomAccessBytes {
public:
    virtual ~RandomAccessBytes() = default;
    [[nodiscard]] virtual std::uint64_t size() const = 0;
    virtual void read(std::uint64_t offset, std::size_t bytes, void* out) const = 0;
    // Says that the bytes will be read soon.
    virtual void prefetch(std::uint64_t /*offset*/, std::uint64_t /*bytes*/) const {}
};

// A regular file that belongs to a database; every failure throws Fault::database. It is read, not mapped:
// that takes no page faults and no resident memory, and a file cut meanwhile gives an error, not SIGBUS.
class RandomAccessFile final : public RandomAccessBytes {
public:
    explicit RandomAccessFile(std::string path);

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] std::uint64_t size() const override { return size_; }
    void read(std::uint64_t offset, std::size_t bytes, void* out) const override;
    void prefetch(std::uint64_t offset, std::uint64_t bytes) const override;

private:
    std::string path_;
    Descriptor file_;
    std::uint64_t size_ = 0;
};

// Throws Fault::database.
[[noreturn]] void throw_damaged(const std::string& path, const std::string& cause);

}  // namespace strandline
