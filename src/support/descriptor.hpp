// The owner of a file descriptor, and reads and writes that are done in full.
#pragma once
#include <unistd.h>

#include <cstdint>
#include <string>
#include <utility>

namespace strandline {

class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) ::close(number_);
    }

    [[nodiscard]] int get() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_ = -1;
};

// Both set errno if they fail. It is 0 if the file ends too soon.
[[nodiscard]] bool read_fully(int descriptor, std::uint64_t offset, std::size_t bytes, void* out);
[[nodiscard]] bool write_fully(int descriptor, std::uint64_t offset, std::size_t bytes, const void* from);

// What errno means.
[[nodiscard]] std::string system_cause();

}  // namespace strandline
