// The variables of the process's environment.
#pragma once
#include <cstdlib>
#include <string>

namespace strandline {

// Empty if it is not set.
[[nodiscard]] inline std::string environment(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace strandline
