// Kernels that launch kernels: the statuses, the trace and replays. Right programs and mistakes are
// in programs/features/ and mistakes/kinds/.
#include <gmock/gmock.h>

#include "harness/simulated.hpp"
#include "simulator/mistakes/verdicts.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const toolchain::CudaBuild kFamily{.sources = {"tests/simulator/nested/programs/family.cu"},
                                   .flags = {"-rdc=true"}};

std::string text_at(const trace::Location& place) {
    return support::split_lines(support::read_file(place.file)).at(place.line - 1);
}

TEST(DeviceRuntime, GivesTheStatusesOfAGpu) {
    const std::string program = harness::source_path("tests/simulator/nested/programs/statuses");
    const toolchain::Simulation run =
        harness::run(harness::build({.sources = {program + ".cu"}, .flags = {"-rdc=true"}}));
    EXPECT_EQ(run.outcome.out, support::read_file(program + ".expected"));
}

TEST(Children, AreLaunchesInTheTrace) {
    const toolchain::Simulation run =
        harness::run(harness::build(kFamily), {}, harness::with_replays(kFamily));
    verdicts::expect_silence(run);
    const std::vector<trace::Launch>& launches = run.trace.launches;
    std::vector<std::string> outline;
    outline.reserve(launches.size());
    for (const trace::Launch& launch : launches) {
        outline.push_back(std::to_string(launch.depth) + " " +
                          launch.kernel.substr(0, launch.kernel.find('(')) + " " +
                          std::to_string(launch.counters.global_store_bytes));
    }
    ASSERT_THAT(outline, ElementsAre("0 parent 0", "1 middle 0", "2 child 128", "1 child 128",
                                     "1 child 256"));
    EXPECT_THAT(text_at(launches[1].location), HasSubstr("LAUNCH"));
    EXPECT_GT(launches[2].resources.registers, 0);
    for (const trace::LineCounters& line : launches[2].lines)
        EXPECT_EQ(line.counters.global_store_bytes != 0, text_at(line.location).ends_with("STORE"));

    // Only the second fire-and-forget launch can run beside earlier work.
    for (std::size_t index = 0; index < launches.size(); ++index)
        EXPECT_EQ(launches[index].overlapped, index == 3 ? launches[index].longest_warp : 0);
}

TEST(Children, AreReplayed) {
    const std::filesystem::path program = harness::build(kFamily);
    verdicts::expect_silence(harness::run(program, {"faulty"}));
    const toolchain::Simulation run =
        harness::run(program, {"faulty"}, harness::with_replays(kFamily));
    ASSERT_EQ(run.trace.findings.size(), 1U) << harness::describe(run);
    EXPECT_THAT(text_at(run.trace.findings[0].locations.at(0)), HasSubstr("ERASED"));
    EXPECT_EQ(run.trace.launches.size(), 5U);
}

}  // namespace
}  // namespace warpschool
