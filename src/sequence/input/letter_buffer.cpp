#include "sequence/input/letter_buffer.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "sequence/input/byte_stream.hpp"

namespace strandline::input {

// For large sizes, realloc moves page table entries rather than bytes.
void LetterBuffer::resize_storage(std::size_t capacity) {
    Letter* const old = letters_.release();
    auto* const resized = static_cast<Letter*>(std::realloc(old, capacity));
    letters_.reset(resized != nullptr ? resized : old);
    if (resized == nullptr) throw std::bad_alloc();
    capacity_ = capacity;
}

void LetterBuffer::check_limits() {
    if (size_ > max_length_)
        throw BadInput(fmt::format("the sequence is longer than the limit of {} letters", max_length_));
    for (; checked_ + kBlock <= size_; checked_ += kBlock) {
        const Letter* block = letters_.get() + checked_;
        if (run_ > 0 && block[-1] != block[0]) run_ = 0;
        run_ = std::memcmp(block, block + 1, kBlock - 1) == 0 ? run_ + kBlock : 0;
        if (run_ > max_run_)
            throw BadInput(fmt::format("one letter is repeated more than the limit of {} times", max_run_));
    }
}

void LetterBuffer::set_lowercase(bool lowercase) {
    if (lowercase == in_lowercase_) return;
    in_lowercase_ = lowercase;
    const auto here = static_cast<std::uint32_t>(size_);
    if (lowercase) {
        if (lowercase_.empty() || lowercase_.back().end < here) lowercase_.push_back({here, here});
    } else if (lowercase_.back().begin >= here) {
        lowercase_.pop_back();
    } else {
        lowercase_.back().end = here;
    }
}

void LetterBuffer::drop_trailing(Letter letter) {
    while (size_ > 0 && letters_.get()[size_ - 1] == letter) --size_;
}

void LetterBuffer::reverse_complement() {
    set_lowercase(false);
    strandline::reverse_complement(letters());
    std::ranges::reverse(lowercase_);
    const auto size = static_cast<std::uint32_t>(size_);
    for (Interval& run : lowercase_) run = {size - run.end, size - run.begin};
}

void LetterBuffer::clear() {
    size_ = checked_ = run_ = 0;
    lowercase_.clear();
    in_lowercase_ = false;
}

// Gives each block back to the system as soon as it is copied.
void LetterBuffer::drain_into(std::vector<Letter>& letters) {
    letters = std::vector<Letter>();
    letters.reserve(size_);
    for (std::span<Letter> rest = this->letters(); !rest.empty();) {
        const std::size_t misalignment = reinterpret_cast<std::uintptr_t>(rest.data()) % kBlock;
        const std::span<Letter> piece = rest.first(std::min(rest.size(), kBlock - misalignment));
        letters.insert(letters.end(), piece.begin(), piece.end());
        if (piece.size() == kBlock) ::madvise(piece.data(), kBlock, MADV_DONTNEED);
        rest = rest.subspan(piece.size());
    }
    letters_.reset();
    capacity_ = 0;
}

void LetterBuffer::move_to(Sequence& sequence) {
    set_lowercase(false);
    sequence.lowercase.swap(lowercase_);
    if (size_ > kLongRecord)
        drain_into(sequence.letters);
    else
        sequence.letters.assign(letters_.get(), letters_.get() + size_);
    clear();
}

}  // namespace strandline::input
