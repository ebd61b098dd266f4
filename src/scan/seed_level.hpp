// How many hits a search by seeds may give up for speed.
#pragma once

namespace strandline {

enum class SeedLevel { fast, faster, fastest };

// Roughly how many times faster than the full scan these seeds are, for many queries.
[[nodiscard]] constexpr double seeded_speedup(SeedLevel level) {
    return level == SeedLevel::fast ? 25 : level == SeedLevel::faster ? 100 : 250;
}

}  // namespace strandline
