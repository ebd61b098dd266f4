#include "support/cgroups.hpp"

#include <algorithm>
#include <fstream>

#include "support/words.hpp"

namespace strandline {
namespace {

// Version 2 names no controllers and has one mount. Version 1 has a mount for each list of controllers,
// such as "cpu,cpuacct", and usually a link to it for each of them.
std::optional<std::filesystem::path> cgroup_mount(const std::filesystem::path& top, const std::string& listed,
                                                  const std::string& controller) {
    if (listed.empty()) return top;
    if (std::ranges::count(split(listed, ","), controller) == 0) return std::nullopt;
    std::error_code ignored;
    return top / (std::filesystem::exists(top / listed, ignored) ? listed : controller);
}

}  // namespace

std::vector<Cgroup> cgroups_of(const std::string& controller, const std::filesystem::path& root) {
    std::vector<Cgroup> groups;
    std::ifstream lines(root / "proc/self/cgroup");
    for (std::string number, listed, name;
         std::getline(lines, number, ':') && std::getline(lines, listed, ':') && std::getline(lines, name);) {
        const auto mount = cgroup_mount(root / "sys/fs/cgroup", listed, controller);
        if (!mount) continue;
        for (auto group = std::filesystem::path(name).relative_path();; group = group.parent_path()) {
            groups.push_back({*mount / group, listed.empty()});
            if (group.empty()) break;
        }
    }
    return groups;
}

std::optional<std::uint64_t> cpu_quota(const std::filesystem::path& root) {
    std::optional<std::uint64_t> least;
    for (const auto& [folder, is_version_2] : cgroups_of("cpu", root)) {
        std::int64_t quota = 0, period = 0;  // No quota is written "max" in version 2, and -1 in version 1.
        if (is_version_2) {
            std::ifstream(folder / "cpu.max") >> quota >> period;
        } else {
            std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
            std::ifstream(folder / "cpu.cfs_period_us") >> period;
        }
        if (quota <= 0 || period <= 0) continue;
        const std::uint64_t cores = (quota - 1) / period + 1;
        least = std::min(cores, least.value_or(cores));
    }
    return least;
}

}  // namespace strandline
