#include "index/database.hpp"

#include <algorithm>

#include "support/memory.hpp"

namespace strandline {

bool OpenOptions::has_room_for(std::uint64_t bytes) const {
    constexpr std::uint64_t kAlwaysFits = 1 << 20;  // Not worth asking the system.
    return (memory == 0 || bytes <= memory) && (bytes <= kAlwaysFits || bytes <= available_memory());
}

std::uint64_t OpenOptions::cache_bytes() const {
    constexpr std::uint64_t kMost = 256 << 20;
    return memory > 0 ? std::min(memory / 8, kMost) : kMost;
}

}  // namespace strandline
