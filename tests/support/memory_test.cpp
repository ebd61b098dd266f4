#include "support/memory.hpp"

#include <gtest/gtest.h>

#include "support/fake_root.hpp"

namespace strandline::testing {
namespace {

TEST(AvailableMemory, IsTheLeastThatTheSystemAndEachCgroupLeave) {
    const FakeRoot root;
    root.put("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    1000 kB\n");
    EXPECT_EQ(available_memory(root.path()), 1'024'000);

    root.put("proc/self/cgroup", "0::/job/step\n");
    root.put("sys/fs/cgroup/job/step/memory.max", "max\n");
    root.put("sys/fs/cgroup/job/memory.max", "5000\n");
    root.put("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 3000\nshmem 200\n");
    EXPECT_EQ(available_memory(root.path()), 3800);

    root.put("proc/self/cgroup", "3:cpu:/job\n2:memory:/not/mounted/here\n");
    root.put("sys/fs/cgroup/memory/memory.limit_in_bytes", "700\n");
    root.put("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 100\n");
    EXPECT_EQ(available_memory(root.path()), 600);
}

TEST(AvailableMemory, StaysBelowWhereACgroupIsThrottled) {
    const FakeRoot root;
    root.put("proc/meminfo", "MemAvailable: 1000 kB\n");
    root.put("proc/self/cgroup", "0::/job/step\n");
    root.put("sys/fs/cgroup/job/memory.max", "max\n");
    root.put("sys/fs/cgroup/job/memory.high", "4000\n");
    root.put("sys/fs/cgroup/job/memory.stat", "anon 1000\n");
    root.put("sys/fs/cgroup/job/step/memory.high", "max\n");
    EXPECT_EQ(available_memory(root.path()), 3000);

    root.put("sys/fs/cgroup/job/memory.max", "3500\n");
    EXPECT_EQ(available_memory(root.path()), 2500);

    root.put("sys/fs/cgroup/job/memory.high", "900\n");  // Unlike memory.max, it can be exceeded.
    EXPECT_EQ(available_memory(root.path()), 0);
}

}  // namespace
}  // namespace strandline::testing
