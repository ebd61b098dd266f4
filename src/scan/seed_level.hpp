// How many hits a search by seeds may give up for speed.
#pragma once

namespace strandline {

enum class SeedLevel { fast, faster, fastest };

}  // namespace strandline
