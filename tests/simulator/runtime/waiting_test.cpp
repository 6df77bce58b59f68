#include <gmock/gmock.h>

#include "harness/simulated.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool {
namespace {

constexpr const char* kWaitingSource = "tests/simulator/runtime/programs/waiting.cu";

toolchain::Simulation run_waiting(const std::string& name, unsigned cores = 1) {
    return harness::simulate(kWaitingSource, {name}, {.budget = 2'000'000, .cores = cores});
}

std::vector<std::string> waiting_cases(bool are_stuck) {
    std::vector<std::string> names =
        support::split_lines(harness::simulate(kWaitingSource).outcome.out);
    std::erase_if(names,
                  [&](const std::string& name) { return name.starts_with("stuck") != are_stuck; });
    EXPECT_GE(names.size(), 5U);
    return names;
}

TEST(Waiting, EndsWhenAnyoneCanEndIt) {
    for (const std::string& name : waiting_cases(false)) {
        const auto run = run_waiting(name);
        EXPECT_EQ(run.outcome.out, "42\n") << name << harness::describe(run);
        EXPECT_TRUE(run.trace.findings.empty()) << name << harness::describe(run);
        EXPECT_TRUE(run.trace.is_complete) << name;
    }
}

TEST(Waiting, IsAHangAtItsLineWhenNothingCanMove) {
    const std::vector<std::string> source =
        support::split_lines(support::read_file(harness::source_path(kWaitingSource)));
    for (const std::string& name : waiting_cases(true)) {
        const auto run = run_waiting(name);
        EXPECT_EQ(run.outcome.code, 1) << name << harness::describe(run);
        ASSERT_EQ(run.trace.findings.size(), 1U) << name << harness::describe(run);
        const trace::Finding& hang = run.trace.findings[0];
        EXPECT_EQ(hang.kind, trace::FindingKind::Hang) << name;
        EXPECT_THAT(source.at(hang.locations.at(0).line - 1), testing::EndsWith("// The wait."));
    }
}

TEST(Waiting, WarnsOfAKernelThatIsLoadedMeanwhile) {
    const auto run = harness::simulate(kWaitingSource, {"for_a_later_kernel", "lazily"});
    EXPECT_EQ(run.outcome.out, "42\n");
    ASSERT_EQ(run.trace.findings.size(), 1U) << harness::describe(run);
    EXPECT_EQ(run.trace.findings[0].severity, trace::Severity::Warning);
    EXPECT_THAT(harness::describe(run), testing::HasSubstr("used for the first time"));
}

TEST(Waiting, LogsLateWorkInTheOrderOfTheCalls) {
    const trace::Trace trace = run_waiting("a_host_function_for_the_host").trace;
    const auto copy =
        std::ranges::find(trace.operations, "cudaMemcpyAsync", &trace::Operation::call);
    ASSERT_NE(copy, trace.operations.end());
    EXPECT_EQ(copy->kind, trace::OperationKind::Copy);
    EXPECT_EQ(copy->bytes, 4U);
    EXPECT_EQ(copy[1].kind, trace::OperationKind::Launch);
    EXPECT_EQ(trace.launches.at(copy[1].launch).counters.global_store_bytes, 4U);
}

TEST(Waiting, KernelsThatWaitForEachOtherCountTheSameInEveryRun) {
    const trace::Trace first = run_waiting("for_each_other").trace;
    ASSERT_GT(first.launches.at(0).counters.warp_instructions, 420U);
    for (const unsigned cores : {1, 2, 4}) {
        const trace::Trace again = run_waiting("for_each_other", cores).trace;
        EXPECT_EQ(again.launches.at(0).counters, first.launches.at(0).counters);
        EXPECT_EQ(again.launches.at(1).counters, first.launches.at(1).counters);
    }
}

}  // namespace
}  // namespace warpschool
