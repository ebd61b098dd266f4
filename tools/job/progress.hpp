// Shows the library's messages and progress on the console.
#pragma once
#include "api/observer.hpp"
#include "program/console.hpp"

namespace strandline {

// Serves one packing and one search, each timed from its first news.
[[nodiscard]] Observer observer_for(Console& console);

}  // namespace strandline
