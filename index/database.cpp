#include "index/database.hpp"

#include "support/memory.hpp"

namespace strandline {

bool OpenOptions::has_room_for(std::uint64_t bytes) const {
    constexpr std::uint64_t kAlwaysFits = 1 << 20;  // Not worth asking the system.
    return (memory == 0 || bytes <= memory) && (bytes <= kAlwaysFits || bytes <= available_memory());
}

}  // namespace strandline
