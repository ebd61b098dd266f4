// Temporary streams of bytes, which stay in memory while an allowance lasts and go to disk after that.
#pragma once
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "index/format.hpp"
#include "index/random_access.hpp"
#include "support/byte_sink.hpp"

namespace strandline {

inline constexpr std::size_t kSpoolPageBytes = 64 << 10;

// The allowance and the one nameless file that spools share. Safe to use from several threads.
class Scratch {
public:
    // The file is made when first needed: in `folder` if one is given and writable, else in the system's.
    Scratch(std::uint64_t allowance, std::string folder);

    // Freed memory is never allowed again, since the allocator may keep it for the thread that took it.
    [[nodiscard]] bool allow(std::size_t bytes);

    [[nodiscard]] std::uint32_t write_page(std::string_view bytes);  // Returns its slot in the file.
    void read_page(std::uint32_t slot, std::size_t offset, std::size_t bytes, void* out) const;
    void release(const std::vector<std::uint32_t>& slots);

private:
    std::uint32_t take_slot();

    std::mutex mutex_;
    std::uint64_t allowance_;
    std::string folder_;
    Descriptor file_;
    std::vector<bool> is_free_;
    std::uint32_t first_free_ = 0;  // No slot before it is free.
};

// Written from start to end, then finished, then read.
class Spool final : public RandomAccessBytes {
public:
    explicit Spool(std::shared_ptr<Scratch> scratch) : scratch_(std::move(scratch)) {}
    ~Spool() override { scratch_->release(slots_); }
    Spool(const Spool&) = delete;
    Spool& operator=(const Spool&) = delete;

    void write(std::string_view bytes);
    template <class Record>
    void put(const Record& record) {
        write(format::bytes_of(record));
    }
    void finish();

    [[nodiscard]] std::uint64_t size() const override { return size_; }
    void read(std::uint64_t offset, std::size_t bytes, void* out) const override;

    // At least one byte from `offset` on, in place or read into `buffer`; then at most `limit` of them.
    [[nodiscard]] std::string_view view(std::uint64_t offset, std::size_t limit, std::string& buffer) const;
    void copy_to(const ByteSink& sink) const;

private:
    void close_page();

    std::shared_ptr<Scratch> scratch_;
    std::vector<std::string> pages_;    // The first pages are in memory,
    std::vector<std::uint32_t> slots_;  // and the rest in the file.
    std::string open_page_;
    std::uint64_t size_ = 0;
};

class SpoolReader {
public:
    explicit SpoolReader(const Spool& spool, std::size_t buffer_bytes = kSpoolPageBytes)
        : spool_(spool), buffer_bytes_(buffer_bytes) {}

    [[nodiscard]] bool done() const { return unread_.empty() && offset_ == spool_.size(); }

    // From one to `limit` bytes, which last until the next call.
    std::string_view take(std::uint64_t limit) {
        if (unread_.empty()) {
            unread_ = spool_.view(offset_, buffer_bytes_, *buffer_);
            offset_ += unread_.size();
        }
        const std::string_view taken = unread_.substr(0, limit);
        unread_.remove_prefix(taken.size());
        return taken;
    }

    template <class Record>
    Record get() {
        Record record;
        for (std::size_t filled = 0; filled < sizeof record;) {
            const std::string_view part = take(sizeof record - filled);
            std::memcpy(reinterpret_cast<char*>(&record) + filled, part.data(), part.size());
            filled += part.size();
        }
        return record;
    }

private:
    const Spool& spool_;
    std::size_t buffer_bytes_;
    std::unique_ptr<std::string> buffer_ = std::make_unique<std::string>();  // Stays put if the reader moves.
    std::string_view unread_;
    std::uint64_t offset_ = 0;  // Of the end of unread_.
};

}  // namespace strandline
