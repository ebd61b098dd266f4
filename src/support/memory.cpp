#include "support/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#include "support/cgroups.hpp"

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

std::uint64_t limit_in(const Path& file) {
    std::uint64_t limit = 0;
    return std::ifstream(file) >> limit ? limit : kUnlimited;
}

// Past memory.high a process is not killed, but slowed to a crawl.
std::uint64_t room_in(const Cgroup& group) {
    const auto& [folder, is_version_2] = group;
    const std::uint64_t limit =
        is_version_2 ? std::min(limit_in(folder / "memory.max"), limit_in(folder / "memory.high"))
                     : limit_in(folder / "memory.limit_in_bytes");
    if (limit == kUnlimited) return kUnlimited;
    const Path stat = folder / "memory.stat";
    const std::uint64_t used = value_in(stat, is_version_2 ? "anon" : "total_rss").value_or(0) +
                               value_in(stat, is_version_2 ? "shmem" : "total_shmem").value_or(0);
    return limit - std::min(limit, used);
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
    for (const Cgroup& group : cgroups_of("memory", root)) room = std::min(room, room_in(group));
    return room;
}

std::uint64_t allocatable_memory() {
    return std::min(
        {available_memory(), room_under(RLIMIT_AS, "VmSize:"), room_under(RLIMIT_DATA, "VmData:")});
}

}  // namespace strandline
