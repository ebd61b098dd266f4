// A file of records that survives the death of its writer at any moment.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/descriptor.hpp"

namespace strandline {

// After a first line that marks the file, each record is its size, its checksum and its bytes. Nothing is
// synced: what a crash of the machine loses fails its checksum, and is done again. Throws Fault::output.
class Journal {
public:
    // Opens or creates the file, and keeps other processes out of it.
    explicit Journal(std::string path);

    // The next record. Empty at the end, and at a record that is torn or damaged.
    [[nodiscard]] std::optional<std::string> read();
    // Writes behind the last record read or written, in place of all that follows it.
    void append(std::string_view record);
    // Makes the first record the next.
    void rewind();
    void remove();

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    [[nodiscard]] std::string read_at(std::uint64_t offset, std::uint64_t size) const;
    void write_at(std::uint64_t offset, std::string_view bytes);
    [[noreturn]] void fail(const std::string& action) const;

    std::string path_;
    Descriptor file_;
    std::uint64_t position_ = 0, size_ = 0;
};

}  // namespace strandline
