#include "align/nesting_index.hpp"

namespace strandline {

// A box that holds all of another holds its middle too.
Nesting NestingIndex::find(const Region& box, std::span<const Alignment> earlier) {
    constexpr std::uint32_t kStretch = 1024;
    for (; filed_ < earlier.size(); ++filed_) {
        const Region other = earlier[filed_].box();
        const auto [begin, end] = other.*side_;
        for (std::uint32_t stretch = begin / kStretch; stretch <= (end - 1) / kStretch; ++stretch)
            by_stretch_[stretch].push_back(other);
    }
    Nesting nesting;
    if (const auto near = by_stretch_.find((box.middle().*side_).begin / kStretch); near != by_stretch_.end())
        for (const Region& other : near->second) nesting.count(other, box);
    return nesting;
}

}  // namespace strandline
