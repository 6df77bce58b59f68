#include <gtest/gtest.h>

#include "support/files.hpp"
#include "support/memory_guard.hpp"

namespace warpschool::support {
namespace {

constexpr std::uint64_t kMiB = std::uint64_t{1} << 20U;

TEST(MachineMemory, TheTightestOfTheMachineAndEveryGroupAboveUsCounts) {
    const TemporaryFolder root;
    const auto put = [&](const std::string& name, const std::string& text) {
        std::filesystem::create_directories((root.path() / name).parent_path());
        write_file(root.path() / name, text);
    };
    EXPECT_FALSE(tightest_memory_room(root.path()));
    put("proc/meminfo", "MemTotal:   100 kB\nMemFree:  1 kB\nMemAvailable:   50 kB\n");
    put("proc/self/cgroup", "4:cpu,memory:/job/step\n3:cpuset:/other\n0::/user/shell\n");
    put("sys/fs/cgroup/user/shell/memory.max", "max\n");
    put("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n");
    EXPECT_EQ(tightest_memory_room(root.path()), (MemoryRoom{102'400, 51'200}));

    put("sys/fs/cgroup/user/memory.max", "9000\n");
    put("sys/fs/cgroup/user/memory.current", "8000\n");
    put("sys/fs/cgroup/user/memory.stat", "anon 5000\ninactive_file 2000\nactive_file 1000\n");
    EXPECT_EQ(tightest_memory_room(root.path()), (MemoryRoom{9000, 4000}));
    put("sys/fs/cgroup/user/memory.high", "7000\n");
    EXPECT_EQ(tightest_memory_room(root.path()), (MemoryRoom{7000, 2000}));

    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "600\n");
    put("sys/fs/cgroup/memory/memory.usage_in_bytes", "500\n");
    put("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 30\n");
    EXPECT_EQ(tightest_memory_room(root.path()), (MemoryRoom{600, 130}));
}

TEST(MachineMemory, OnlyALargeCommandIsStoppedAndOnlyAGreedyOneIsBlamed) {
    const MemoryRoom full{8192 * kMiB, 500 * kMiB};
    EXPECT_EQ((MemoryUse{7000 * kMiB, {full.total, 600 * kMiB}}.headroom()), 88 * kMiB);
    EXPECT_EQ((MemoryUse{500 * kMiB, full}.headroom()), 12 * kMiB);
    EXPECT_EQ((MemoryUse{600 * kMiB, full}.headroom()), 0U);

    Outcome outcome;
    MemoryUse{600 * kMiB, full}.explain(outcome);
    EXPECT_EQ(outcome.shortage, Shortage::MachineWasFull);
    MemoryUse{2048 * kMiB, full}.explain(outcome);
    EXPECT_EQ(outcome.shortage, Shortage::OwnDoing);
}

}  // namespace
}  // namespace warpschool::support
