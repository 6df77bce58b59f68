// Memory that processes and devices share. statuses/between_processes.cu has the recorded calls.
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "harness/simulated.hpp"

namespace warpschool {
namespace {

toolchain::Simulation run_sharing(const std::string& name) {
    const auto program = harness::build(
        {.sources = {"tests/simulator/runtime/programs/sharing.cu"}, .libraries = {"cuda"}});
    toolchain::Simulation run = harness::run(program, {name}, {.devices = 2});
    EXPECT_TRUE(run.outcome.succeeded()) << name << run.outcome.out << harness::describe(run);
    return run;
}

TEST(Sharing, RaisesNoFalseAlarm) {
    for (const char* name :
         {"kernel_waits_for_another_process", "child_dies_in_its_turn", "pool_of_another_device"}) {
        const auto run = run_sharing(name);
        EXPECT_TRUE(run.trace.findings.empty()) << name << harness::describe(run);
    }
}

TEST(Sharing, LosesNoAtomicAndCountsTheLaunchesOfBothProcesses) {
    const auto run = run_sharing("atomics_of_two_processes");
    EXPECT_TRUE(run.trace.findings.empty()) << harness::describe(run);
    EXPECT_EQ(run.trace.launches.size(), 40U);
}

TEST(Sharing, FindsEachMistake) {
    for (const auto& [name, words] :
         {std::pair{"child_reads_what_nobody_wrote", "uninitialised"},
          std::pair{"child_opens_freed_memory", "that its process no longer has"},
          std::pair{"mapping_of_another_device", "to which the device has no access"}}) {
        const auto run = run_sharing(name);
        EXPECT_EQ(run.trace.findings.size(), 1U) << name;
        EXPECT_THAT(harness::describe(run), testing::HasSubstr(words));
    }
}

/// The numbers of the segments of that size, in the system's list of them.
std::vector<std::string> segments_in(std::istream&& list, const std::string& bytes) {
    std::vector<std::string> numbers;
    for (std::string line, key, number, mode, size; std::getline(list, line);) {
        std::istringstream(line) >> key >> number >> mode >> size;
        if (size == bytes) numbers.push_back(number);
    }
    return numbers;
}

TEST(Sharing, LeavesNoMemoryBehind) {
    const std::string bytes = std::to_string(65536 + 77 * 9 * 65536);
    const auto run = run_sharing("ends_while_it_shares");
    const auto during = segments_in(std::istringstream(run.outcome.out), bytes);
    ASSERT_FALSE(during.empty());
    EXPECT_FALSE(testing::Value(segments_in(std::ifstream("/proc/sysvipc/shm"), bytes),
                                testing::IsSupersetOf(during)));
}

}  // namespace
}  // namespace warpschool
