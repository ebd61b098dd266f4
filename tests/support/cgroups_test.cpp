#include "support/cgroups.hpp"

#include <gtest/gtest.h>

#include "support/fake_root.hpp"

namespace strandline::testing {
namespace {

TEST(CpuQuota, IsAbsentWithoutALimit) {
    const FakeRoot root;
    EXPECT_EQ(cpu_quota(root.path()), std::nullopt);

    root.put("proc/self/cgroup", "1:cpu:/\n0::/\n");
    root.put("sys/fs/cgroup/cpu.max", "max 100000\n");
    root.put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    root.put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    EXPECT_EQ(cpu_quota(root.path()), std::nullopt);

    root.put("sys/fs/cgroup/cpu.max", "100000 0\n");
    EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
}

TEST(CpuQuota, IsTheLeastOfNestedGroupsRoundedUp) {
    const FakeRoot root;
    root.put("proc/self/cgroup", "0::/slice/job:7/step\n");
    root.put("sys/fs/cgroup/slice/job:7/step/cpu.max", "max 100000\n");
    root.put("sys/fs/cgroup/slice/other/cpu.max", "100000 100000\n");
    root.put("sys/fs/cgroup/cpu.max", "800000 100000\n");
    EXPECT_EQ(cpu_quota(root.path()), 8);
    root.put("sys/fs/cgroup/slice/job:7/cpu.max", "125000 50000\n");
    EXPECT_EQ(cpu_quota(root.path()), 3);
    root.put("sys/fs/cgroup/slice/job:7/step/cpu.max", "1000 100000\n");
    EXPECT_EQ(cpu_quota(root.path()), 1);
}

TEST(CpuQuota, IsFoundUnderEachMountOfVersion1) {
    for (const auto& [listed, mount] : std::vector<std::pair<std::string, std::string>>{
             {"cpu", "cpu"}, {"cpu,cpuacct", "cpu,cpuacct"}, {"cpuacct,cpu", "cpu"}}) {
        const FakeRoot root;
        const auto put_quota = [&](const std::string& group, const std::string& quota) {
            root.put("sys/fs/cgroup/" + group + "/cpu.cfs_quota_us", quota);
            root.put("sys/fs/cgroup/" + group + "/cpu.cfs_period_us", "100000\n");
        };
        root.put("proc/self/cgroup", "5:cpuset:/other\n4:" + listed + ":/job/step\n0::/\n");
        put_quota(mount + "/other", "100000\n");
        put_quota(mount, "600000\n");  // All that a container sees.
        EXPECT_EQ(cpu_quota(root.path()), 6) << listed;
        put_quota(mount + "/job", "400000\n");
        put_quota(mount + "/job/step", "-1\n");
        EXPECT_EQ(cpu_quota(root.path()), 4) << listed;
    }
}

}  // namespace
}  // namespace strandline::testing
