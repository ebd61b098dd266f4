#include "support/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace strandline {
namespace {

using Path = std::filesystem::path;
constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

// The number after `key` at the start of a line.
std::optional<std::uint64_t> value_in(const Path& file, const std::string& key) {
    std::ifstream lines(file);
    std::uint64_t value = 0;
    for (std::string word; lines >> word; lines.ignore(std::numeric_limits<std::streamsize>::max(), '\n'))
        if (word == key && lines >> value) return value;
    return std::nullopt;
}

// The names that differ between the two versions of cgroups.
struct CgroupFiles {
    const char *mount, *limit, *anonymous, *shared;
};
constexpr CgroupFiles kVersion1 = {"sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss",
                                   "total_shmem"};
constexpr CgroupFiles kVersion2 = {"sys/fs/cgroup", "memory.max", "anon", "shmem"};

// The limits of a group's ancestors bind it too.
std::uint64_t room_in_cgroup(const Path& root, Path group, const CgroupFiles& files) {
    std::uint64_t room = kUnlimited;
    for (;; group = group.parent_path()) {
        const Path folder = root / files.mount / group, stat = folder / "memory.stat";
        if (std::uint64_t limit = 0; std::ifstream(folder / files.limit) >> limit) {
            const std::uint64_t used =
                value_in(stat, files.anonymous).value_or(0) + value_in(stat, files.shared).value_or(0);
            room = std::min(room, limit - std::min(limit, used));
        }
        if (group.empty()) return room;
    }
}

std::uint64_t room_under(int resource, const std::string& usage_key) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kUnlimited;
    const std::uint64_t used = value_in("/proc/self/status", usage_key).value_or(0) * 1024;
    return limit.rlim_cur - std::min<std::uint64_t>(limit.rlim_cur, used);
}

}  // namespace

std::uint64_t available_memory(const Path& root) {
    const auto kibibytes = value_in(root / "proc/meminfo", "MemAvailable:");
    std::uint64_t room = kibibytes ? *kibibytes * 1024 : sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string number, controllers, group; std::getline(groups, number, ':') &&
                                                 std::getline(groups, controllers, ':') &&
                                                 std::getline(groups, group);) {
        if (!controllers.empty() && controllers.find("memory") == std::string::npos) continue;
        const CgroupFiles& files = controllers.empty() ? kVersion2 : kVersion1;
        room = std::min(room, room_in_cgroup(root, Path(group).relative_path(), files));
    }
    return room;
}

std::uint64_t allocatable_memory() {
    return std::min(
        {available_memory(), room_under(RLIMIT_AS, "VmSize:"), room_under(RLIMIT_DATA, "VmData:")});
}

}  // namespace strandline
