// Collects the letters of one record, whose length is not known beforehand.
#pragma once
#include <cstdlib>
#include <memory>
#include <span>

#include "sequence/sequence.hpp"

namespace strandline::input {

// Twice the longest human chromosome. It stops a tiny compressed file from filling the memory.
inline constexpr std::uint64_t kMaxRunOfOneLetter = 1 << 29;

// Unlike a vector, it grows without copying and never holds a long record twice.
class LetterBuffer {
public:
    static constexpr std::size_t kBlock = 1 << 20;
    // Longer records are handed over in pieces; shorter ones keep their pages for the next.
    static constexpr std::size_t kLongRecord = 16 * kBlock;

    explicit LetterBuffer(std::uint64_t max_length, std::uint64_t max_run = kMaxRunOfOneLetter)
        : max_length_(max_length), max_run_(max_run) {}

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::span<Letter> letters() { return {letters_.get(), size_}; }
    // Whether the latest letters are lower case, and some before them are not.
    [[nodiscard]] bool turned_lowercase() const { return in_lowercase_ && lowercase_.back().begin > 0; }

    // Space for `count` more letters, of which commit() keeps the first. That throws BadInput past a limit.
    Letter* room(std::size_t count) {
        if (capacity_ - size_ < count) resize_storage(size_ + size_ / 8 + count + kBlock / 16);
        return letters_.get() + size_;
    }
    void commit(std::size_t count) {
        size_ += count;
        if (size_ > max_length_ || size_ >= checked_ + kBlock) check_limits();
    }
    void push_back(Letter letter) {
        *room(1) = letter;
        commit(1);
    }

    void set_lowercase(bool lowercase);  // For the letters to come.
    void drop_trailing(Letter letter);
    void reverse_complement();  // Of a finished record.
    void clear();
    void move_to(Sequence& sequence);  // Leaves the title alone.

private:
    struct Free {
        void operator()(Letter* letters) const { std::free(letters); }
    };

    void resize_storage(std::size_t capacity);
    void check_limits();
    void drain_into(std::vector<Letter>& letters);

    std::uint64_t max_length_, max_run_;
    std::unique_ptr<Letter, Free> letters_;
    std::size_t size_ = 0, capacity_ = 0;
    std::size_t checked_ = 0,
                run_ = 0;              // Whole blocks: those seen, and the last of them that are one letter.
    std::vector<Interval> lowercase_;  // While in_lowercase_, the last has no end yet.
    bool in_lowercase_ = false;
};

}  // namespace strandline::input
