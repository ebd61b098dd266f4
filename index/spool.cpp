#include "index/spool.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "support/error.hpp"
#include "support/nameless_file.hpp"

namespace strandline {

Scratch::Scratch(std::uint64_t allowance, std::string folder)
    : allowance_(allowance), folder_(std::move(folder)) {}

bool Scratch::allow(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    if (bytes > allowance_) return false;
    allowance_ -= bytes;
    return true;
}

std::uint32_t Scratch::take_slot() {
    const std::lock_guard lock(mutex_);
    if (!file_ && !folder_.empty()) file_ = open_nameless_file(folder_);
    if (!file_) {
        folder_ = temporary_folder();
        file_ = open_nameless_file(folder_);
        if (!file_) throw temporary_file_error(folder_, "create");
    }
    while (first_free_ < is_free_.size() && !is_free_[first_free_]) ++first_free_;
    if (first_free_ == is_free_.size()) is_free_.push_back(true);
    is_free_[first_free_] = false;
    return first_free_;
}

std::uint32_t Scratch::write_page(std::string_view bytes) {
    const std::uint32_t slot = take_slot();
    if (!write_fully(file_.get(), slot * kSpoolPageBytes, bytes.size(), bytes.data()))
        throw temporary_file_error(folder_, "write");
    return slot;
}

void Scratch::read_page(std::uint32_t slot, std::size_t offset, std::size_t bytes, void* out) const {
    if (!read_fully(file_.get(), slot * kSpoolPageBytes + offset, bytes, out))
        throw temporary_file_error(folder_, "read");
}

void Scratch::release(const std::vector<std::uint32_t>& slots) {
    const std::lock_guard lock(mutex_);
    for (const std::uint32_t slot : slots) {
        is_free_[slot] = true;
        first_free_ = std::min(first_free_, slot);
    }
}

void Spool::write(std::string_view bytes) {
    while (!bytes.empty()) {
        if (open_page_.empty() && size_ > 0) open_page_.reserve(kSpoolPageBytes);
        const std::string_view part = bytes.substr(0, kSpoolPageBytes - open_page_.size());
        open_page_ += part;
        size_ += part.size();
        bytes.remove_prefix(part.size());
        if (open_page_.size() == kSpoolPageBytes) close_page();
    }
}

void Spool::close_page() {
    if (slots_.empty() && scratch_->allow(open_page_.size())) {
        open_page_.shrink_to_fit();
        pages_.push_back(std::move(open_page_));
    } else {
        slots_.push_back(scratch_->write_page(open_page_));
    }
    open_page_.clear();
}

void Spool::finish() {
    if (!open_page_.empty()) close_page();
    open_page_.shrink_to_fit();
}

void Spool::read(std::uint64_t offset, std::size_t bytes, void* out) const {
    for (std::size_t done = 0; done < bytes;) {
        const std::size_t page = (offset + done) / kSpoolPageBytes, skip = (offset + done) % kSpoolPageBytes;
        const std::size_t count = std::min(bytes - done, kSpoolPageBytes - skip);
        char* const target = static_cast<char*>(out) + done;
        if (page < pages_.size())
            pages_[page].copy(target, count, skip);
        else
            scratch_->read_page(slots_.at(page - pages_.size()), skip, count, target);
        done += count;
    }
}

std::string_view Spool::view(std::uint64_t offset, std::size_t limit, std::string& buffer) const {
    if (offset >= size_) throw std::logic_error("read past the end of a spool");
    const std::size_t page = offset / kSpoolPageBytes;
    if (page < pages_.size()) return std::string_view(pages_[page]).substr(offset % kSpoolPageBytes);
    buffer.resize(std::min<std::uint64_t>(limit, size_ - offset));
    read(offset, buffer.size(), buffer.data());
    return buffer;
}

void Spool::copy_to(const ByteSink& sink) const {
    for (SpoolReader reader(*this); !reader.done();) sink(reader.take(kSpoolPageBytes));
}

}  // namespace strandline
