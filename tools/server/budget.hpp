// Memory that clients may fill, and their shares of it.
#pragma once
#include <atomic>
#include <cstdint>
#include <functional>
#include <string>

namespace strandline::server {

// Safe from any thread. It must outlive its leases.
class Budget {
public:
    // `contents` says in a refusal what fills it. `make_room` frees some lease, or returns false.
    Budget(std::uint64_t bytes, std::string contents, std::function<bool()> make_room = nullptr)
        : limit_(bytes), contents_(std::move(contents)), make_room_(std::move(make_room)) {}

    [[nodiscard]] std::uint64_t used() const { return used_; }

private:
    friend class Lease;

    const std::uint64_t limit_;
    const std::string contents_;
    const std::function<bool()> make_room_;
    std::atomic<std::uint64_t> used_ = 0;
};

// Bytes of a budget, for as long as it lasts. For one thread at a time.
class Lease {
public:
    Lease() = default;
    // Throws HttpError 503 if the budget has no room.
    Lease(Budget& budget, std::uint64_t bytes);
    Lease(Lease&& other) noexcept { *this = std::move(other); }
    Lease& operator=(Lease&& other) noexcept;
    ~Lease();

    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
    // Takes over another lease of the same budget.
    void add(Lease more);

private:
    Budget* budget_ = nullptr;
    std::uint64_t bytes_ = 0;
};

}  // namespace strandline::server
