// Spots repeated IDs in bounded memory.
#pragma once
#include <cstdint>
#include <string_view>
#include <vector>

namespace strandline::input {

// Keeps 64-bit hashes. Once it is full, an ID is compared with those kept and with the one before it.
class SeenIds {
public:
    explicit SeenIds(std::size_t capacity = 1 << 20) : capacity_(capacity) {}

    bool repeats(std::string_view id);

private:
    std::uint64_t& slot_for(std::uint64_t hash);

    std::size_t capacity_, size_ = 0;
    std::uint64_t previous_ = 0;
    std::vector<std::uint64_t> slots_ = std::vector<std::uint64_t>(64);  // At most half full; 0 is free.
};

}  // namespace strandline::input
