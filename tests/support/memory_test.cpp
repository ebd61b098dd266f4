#include "support/memory.hpp"

#include <gtest/gtest.h>

#include "common/scratch_folder.hpp"

namespace strandline::testing {
namespace {

TEST(AvailableMemory, IsTheLeastThatTheSystemAndEachCgroupLeave) {
    const ScratchFolder root;
    const auto put = [&](const std::string& name, const std::string& text) {
        std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
        root.write(name, text);
    };
    put("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    1000 kB\n");
    EXPECT_EQ(available_memory(root.path("")), 1'024'000);

    put("proc/self/cgroup", "0::/job/step\n");
    put("sys/fs/cgroup/job/step/memory.max", "max\n");
    put("sys/fs/cgroup/job/memory.max", "5000\n");
    put("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 3000\nshmem 200\n");
    EXPECT_EQ(available_memory(root.path("")), 3800);

    put("proc/self/cgroup", "3:cpu:/job\n2:memory:/not/mounted/here\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "700\n");
    put("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 100\n");
    EXPECT_EQ(available_memory(root.path("")), 600);
}

}  // namespace
}  // namespace strandline::testing
