// The control groups whose limits bind this process.
#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace strandline {

struct Cgroup {
    std::filesystem::path folder;
    bool is_version_2;  // The versions name their files differently.
};

// The process's groups for a controller such as "cpu", and all their ancestors. `root` is the folder that
// holds proc and sys. Some of the folders may not exist: a container often sees its own group at the top of
// the mount, though under the name that the host gives it.
[[nodiscard]] std::vector<Cgroup> cgroups_of(const std::string& controller,
                                             const std::filesystem::path& root);

// The least CPU quota of those groups, rounded up to whole cores. Empty if none has a quota.
[[nodiscard]] std::optional<std::uint64_t> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace strandline
