// How much memory this process can count on.
#pragma once
#include <cstdint>
#include <filesystem>

namespace strandline {

// The bytes that can be taken without swapping or passing a cgroup's limit. Cached files count as free.
// `root` is the folder that holds proc and sys.
[[nodiscard]] std::uint64_t available_memory(const std::filesystem::path& root = "/");

// The same, but also within the limits on address space and data (ulimit -v and -d).
[[nodiscard]] std::uint64_t allocatable_memory();

}  // namespace strandline
