#include <gmock/gmock.h>

#include <csignal>

#include "harness/simulated.hpp"
#include "report/wording/wording.hpp"
#include "simulator/trace/control.hpp"
#include "support/files.hpp"

namespace warpschool {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

std::filesystem::path program_source(const char* name) {
    return harness::source_path("tests/simulator/runtime/programs") / name;
}

std::filesystem::path process_program() {
    return harness::build(
        {.sources = {program_source("process.cu"), program_source("process_part.cu")},
         .libraries = {"dl"},
         .flags = {"--default-stream=per-thread"}});
}

toolchain::Simulation run_process(const std::string& name,
                                  const toolchain::SimulatorOptions& options = {}) {
    return harness::run(process_program(), {name}, options);
}

/// Runs a case with no trace file, and with one more variable set.
support::Outcome run_untraced(const std::string& name, const char* variable, const char* value) {
    const support::TemporaryFolder folder;
    support::Command command =
        harness::tools().on_simulator({{process_program(), name}}, {}, folder.path() / "trace");
    command.environment[trace::kTraceVariable] = std::nullopt;
    command.environment[variable] = value;
    return harness::tools().runner().run(command);
}

std::filesystem::path plain_host() {
    const toolchain::Built built = harness::tools().build(
        toolchain::HostBuild{.sources = {program_source("plain_host.cpp")}, .libraries = {"dl"}});
    EXPECT_TRUE(built.succeeded) << built.diagnostics;
    return built.file;
}

TEST(Process, AfterAFaultRunsCallbacksWithTheErrorAndNoHostFunctions) {
    EXPECT_EQ(run_process("callback_after_a_fault").outcome.out, "719\n");
}

TEST(Process, LinksDeviceCodeOfSeveralFiles) {
    const auto run = run_process("linked");
    EXPECT_EQ(run.outcome.out, "12\n") << harness::describe(run);
    EXPECT_TRUE(run.trace.findings.empty()) << harness::describe(run);
    const trace::Launch& launch = run.trace.launches.at(0);
    EXPECT_EQ(launch.kernel, "advance(int*)");
    EXPECT_THAT(launch.location.file, EndsWith("process.cu"));
    EXPECT_GT(launch.resources.registers, 0);
    EXPECT_EQ(launch.resources.occupancy, 0.5);
}

TEST(Process, GivesEachThreadItsOwnDefaultStream) {
    const auto run = run_process("default_streams_of_two_threads");
    ASSERT_EQ(run.trace.findings.size(), 1U) << harness::describe(run);
    EXPECT_EQ(run.trace.findings[0].kind, trace::FindingKind::StreamOrder);
    EXPECT_EQ(run.trace.findings[0].locations.size(), 3U);
}

TEST(Process, LogsWhatEachOperationWaitsFor) {
    const trace::Trace trace = run_process("log").trace;
    std::vector<std::string> log;
    for (const trace::Operation& operation : trace.operations) {
        log.push_back(operation.call + " in " + std::to_string(operation.stream));
        for (const std::uint32_t edge : operation.after) log.back() += " <" + std::to_string(edge);
    }
    EXPECT_THAT(log, ElementsAre("cudaHostAlloc in 0", "cudaMalloc in 0", "cudaMemset in 1",
                                 "cudaDeviceSynchronize in 0 <2", "begin in 0 <3",
                                 "cudaMemcpyAsync in 2 <3", "cudaEventRecord in 2 <3 <5",
                                 "cudaStreamWaitEvent in 3 <3 <6", "cudaLaunchKernel in 3 <3 <7",
                                 "cudaStreamSynchronize in 3 <3 <8", "cudaDeviceReset in 0 <9"));
    EXPECT_EQ(trace.operations.at(5).source.allocation, 1U);
    EXPECT_EQ(trace.operations.at(5).destination.allocation, 2U);
    EXPECT_EQ(trace.operations.at(5).bytes, 4U);
}

TEST(Process, LogsWhichWayAPrefetchGoes) {
    const trace::Trace trace = run_process("prefetches").trace;
    EXPECT_EQ(trace.operations.at(1).kind, trace::OperationKind::Prefetch);
    EXPECT_FALSE(trace.operations.at(1).to_host);
    EXPECT_TRUE(trace.operations.at(2).to_host);
    EXPECT_EQ(trace.operations.at(2).bytes, 4U);
}

TEST(Process, RunsOutOfMemoryAsASmallCardDoes) {
    const auto run = run_process("small_card", {.memory_bytes = 4096});
    EXPECT_EQ(run.outcome.out, "3072 of 4096, 2, 0\n");
    EXPECT_TRUE(run.trace.findings.empty()) << harness::describe(run);
}

TEST(Process, CannotRunCodeOfANewerCard) {
    const auto run = run_process("linked", {.profile = "t4"});
    ASSERT_FALSE(run.trace.findings.empty());
    EXPECT_THAT(report::in_words(run.trace.findings[0].message),
                HasSubstr("compute_80, which a Tesla T4"));
}

TEST(Process, HoldsAJudgedResultToTheStricterRule) {
    const auto run = run_process("judged_result");
    ASSERT_EQ(run.trace.findings.size(), 1U) << harness::describe(run);
    EXPECT_EQ(run.trace.findings[0].kind, trace::FindingKind::Uninitialised);
    EXPECT_THAT(report::in_words(run.trace.findings[0].message), HasSubstr("`answer`"));
    EXPECT_EQ(run.trace.allocations.at(0).name, "answer");
}

TEST(Process, SkipsKernelsWhenAskedTo) {
    const support::TemporaryFolder folder;
    const std::string snapshot = folder.path() / "snapshot";
    EXPECT_EQ(run_untraced("skipped_kernels", trace::kSnapshotVariable, snapshot.c_str()).out,
              "0\n");
    EXPECT_THAT(support::read_file(snapshot), HasSubstr(std::string(12, '\0')));
}

TEST(Process, EndsAtAHangWithItsOutputFlushed) {
    const auto run = run_process("hang", {.budget = 10000});
    EXPECT_EQ(run.outcome.code, 1);
    EXPECT_EQ(run.outcome.out, "before");
    EXPECT_EQ(run.trace.findings.at(0).kind, trace::FindingKind::Hang);
}

TEST(Process, RefusesByNameInPlainWords) {
    const support::Outcome outcome = run_untraced("refusal", trace::kSeedVariable, "1");
    EXPECT_EQ(outcome.code, 3);
    EXPECT_EQ(outcome.out, "before");
    EXPECT_THAT(outcome.err, ContainsRegex("process.cu:[0-9]+: error .unsupported.: the simulator "
                                           "does not support cudaGraphDebugDotPrint"));
}

TEST(Process, EndsAtARefusalInAHostFunction) {
    EXPECT_EQ(run_process("refusal_in_a_host_function").outcome.code, 3);
}

TEST(Process, KeepsItsTraceAndSaysItsLineWhenItCrashes) {
    const auto run = run_process("crash");
    EXPECT_EQ(run.outcome.ending, support::Ending::Signalled);
    EXPECT_EQ(run.outcome.code, SIGABRT);
    EXPECT_EQ(run.outcome.out, "before");
    EXPECT_THAT(run.outcome.err, ContainsRegex("process.cu:[0-9]+: "));
    EXPECT_EQ(run.trace.launches.size(), 1U);
}

TEST(Process, LeavesTheTraceToTheParentOfAFork) {
    const auto run = run_process("child_process");
    EXPECT_TRUE(run.trace.findings.empty()) << harness::describe(run);
    EXPECT_EQ(run.trace.operations.back().kind, trace::OperationKind::Free);
    EXPECT_EQ(run.outcome.err, "");
}

TEST(Process, CountsTheFaultsOfItsChildren) {
    for (const char* name : {"faulty_children", "faulty_children_first"}) {
        const auto run = run_process(name);
        ASSERT_EQ(run.trace.findings.size(), 1U) << name << harness::describe(run);
        EXPECT_EQ(run.trace.findings[0].kind, trace::FindingKind::OutOfBounds);
        EXPECT_EQ(run.trace.findings[0].count, 2U);
        EXPECT_EQ(std::ranges::count(run.trace.launches, "advance(int*)", &trace::Launch::kernel),
                  1);
        EXPECT_EQ(run.trace.launches.size(), 3U);
        EXPECT_EQ(run.outcome.err, "");
    }
}

/// Runs the long kernel from a shell, which finds both processes and then runs `ending`.
support::Outcome end_long_kernel(const std::string& ending) {
    const support::TemporaryFolder folder;
    const std::string script = R"(
        mkfifo out; LD_PRELOAD=$LATER "$0" long_kernel >out & read -r program <out
        group=$(cut -d' ' -f5 /proc/$program/stat)
        device=$(grep -ls "(warpschool-devi) . [0-9]* $group " /proc/[0-9]*/stat | cut -d/ -f3)
        is_running() { grep -qs ') [^Z]' /proc/$1/stat; }
        is_running $device && echo started
        )" + ending + R"(
        wait $program; echo $?
        while is_running $device; do sleep 0.01; done; echo gone)";
    support::Command command =
        harness::tools().on_simulator({.arguments = {"sh", "-c", script, process_program()},
                                       .directory = folder.path(),
                                       .timeout = std::chrono::minutes(2)},
                                      {.budget = ~std::uint64_t{0} / 2}, folder.path() / "trace");
    command.environment["LATER"] = std::exchange(command.environment["LD_PRELOAD"], std::nullopt);
    return harness::tools().runner().run(command);
}

TEST(Process, TakesItsDeviceAlongWhenItIsKilled) {
    EXPECT_EQ(end_long_kernel("kill -KILL $program").out, "started\n137\ngone\n");
}

TEST(Process, SaysSoWhenItsDeviceIsKilled) {
    for (const char* signal : {"KILL", "TERM", "SEGV"}) {
        const support::Outcome outcome =
            end_long_kernel(std::string("kill -") + signal + " $device");
        EXPECT_EQ(outcome.out, "started\n3\ngone\n") << signal;
        EXPECT_THAT(outcome.err, HasSubstr("the simulated device was killed")) << signal;
    }
}

TEST(Process, SaysSoWhenItClosesItsLinkToTheDevice) {
    const auto run = run_process("closed_descriptors");
    EXPECT_EQ(run.outcome.code, 1);
    EXPECT_THAT(run.outcome.err, HasSubstr("closed the descriptor that links it to the device"));
}

TEST(Process, ServesASignalHandlerOnceTheCallThatItInterruptsIsOver) {
    const auto run = run_process("call_from_a_signal_handler");
    EXPECT_EQ(run.outcome.out, "84 42\n") << harness::describe(run);
    EXPECT_TRUE(run.trace.findings.empty()) << harness::describe(run);
}

TEST(Process, HasNoChildThatItDidNotMake) {
    EXPECT_EQ(run_process("waits_for_all_children").outcome.out, "-1\n");
}

TEST(Process, NamesASettingThatIsWrong) {
    const support::Outcome profile = run_untraced("linked", trace::kProfileVariable, "gtx");
    EXPECT_EQ(profile.code, 2);
    EXPECT_THAT(profile.err, HasSubstr("'gtx', but the profiles are a100, h100"));
    EXPECT_THAT(run_untraced("linked", trace::kMemoryVariable, "4G").err,
                HasSubstr("WARPSCHOOL_MEMORY must be a whole number"));
    EXPECT_EQ(run_untraced("linked", trace::kTraceVariable, "/dev/null/trace").code, 3);
}

TEST(Process, ServesASharedObjectThatIsLoadedTwice) {
    const auto plugin = harness::build({.sources = {program_source("process_part.cu")},
                                        .product = toolchain::Product::SharedObject});
    const auto run = harness::run(plain_host(), {"plugin", plugin});
    EXPECT_EQ(run.outcome.out, "5\n5\n") << harness::describe(run);
    ASSERT_EQ(run.trace.findings.size(), 1U) << harness::describe(run);
    const trace::Finding& leak = run.trace.findings[0];
    EXPECT_EQ(leak.count, 2U);
    EXPECT_THAT(leak.locations.at(0).file, EndsWith("process_part.cu"));
    EXPECT_EQ(leak.locations.at(0).line, 11);
}

TEST(Process, LoadsModulesFromFilesThroughTheDriver) {
    const support::TemporaryFolder folder;
    const std::string file = folder.path() / "module";
    for (const char* format : {"--ptx", "--fatbin"}) {
        ASSERT_TRUE(harness::tools()
                        .runner()
                        .run({{harness::tools().toolkit().nvcc, format, "-arch=sm_80", "-o", file,
                               program_source("process_part.cu")}})
                        .succeeded());
        const auto run = harness::run(plain_host(), {"module", file});
        EXPECT_EQ(run.outcome.out, "5\n") << format << harness::describe(run);
        EXPECT_TRUE(run.trace.findings.empty()) << harness::describe(run);
    }
    std::filesystem::resize_file(file, 100);
    EXPECT_EQ(harness::run(plain_host(), {"module", file}).outcome.out, "200\n");
}

}  // namespace
}  // namespace warpschool
