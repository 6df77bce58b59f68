#include <gmock/gmock.h>

#include "harness/simulated.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool {
namespace {

constexpr const char* kDevicesSource = "tests/simulator/runtime/programs/devices.cu";

toolchain::Simulation run_on_three(const std::string& name) {
    return harness::simulate(kDevicesSource, {name}, {.devices = 3});
}

std::vector<std::string> device_cases(bool are_wrong) {
    std::vector<std::string> names =
        support::split_lines(harness::simulate(kDevicesSource).outcome.out);
    std::erase_if(names,
                  [&](const std::string& name) { return name.starts_with("wrong") != are_wrong; });
    EXPECT_GE(names.size(), 5U);
    return names;
}

TEST(Devices, ServeSoundPrograms) {
    for (const std::string& name : device_cases(false)) {
        const auto run = run_on_three(name);
        EXPECT_TRUE(run.outcome.succeeded()) << name << run.outcome.out << harness::describe(run);
        EXPECT_TRUE(run.trace.findings.empty()) << name << harness::describe(run);
    }
}

TEST(Devices, NameTheLineThatUsesTheWrongOne) {
    const std::vector<std::string> source =
        support::split_lines(support::read_file(harness::source_path(kDevicesSource)));
    for (const std::string& name : device_cases(true)) {
        const auto run = run_on_three(name);
        EXPECT_TRUE(run.outcome.succeeded()) << name << run.outcome.out;
        ASSERT_EQ(run.trace.findings.size(), 1U) << name << harness::describe(run);
        const trace::Finding& finding = run.trace.findings[0];
        EXPECT_EQ(finding.severity, trace::Severity::Error) << name;
        EXPECT_THAT(source.at(finding.locations.at(0).line - 1),
                    testing::EndsWith("// " + std::string(name_of(finding.kind))));
    }
}

TEST(Devices, AreNamedInTheTrace) {
    const trace::Trace trace = run_on_three("copy_to_a_peer").trace;
    EXPECT_EQ(trace.launches.at(0).device, 1U);
    EXPECT_EQ(trace.launches.at(1).device, 2U);
    EXPECT_EQ(trace.allocations.at(0).device, 2U);
    EXPECT_EQ(trace.operations.at(0).device, 2U);
}

}  // namespace
}  // namespace warpschool
