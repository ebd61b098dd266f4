#include "sequence/input/seen_ids.hpp"

#include <utility>

namespace strandline::input {

std::uint64_t& SeenIds::slot_for(std::uint64_t hash) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = hash >> 1 & mask;
    while (slots_[at] != 0 && slots_[at] != hash) at = (at + 1) & mask;
    return slots_[at];
}

bool SeenIds::repeats(std::string_view id) {
    const std::uint64_t hash = std::hash<std::string_view>{}(id) | 1;
    if (std::exchange(previous_, hash) == hash || slot_for(hash) == hash) return true;
    if (size_ == capacity_) return false;
    if (2 * ++size_ > slots_.size())
        for (const std::uint64_t kept : std::exchange(slots_, std::vector<std::uint64_t>(2 * slots_.size())))
            if (kept != 0) slot_for(kept) = kept;
    slot_for(hash) = hash;
    return false;
}

}  // namespace strandline::input
