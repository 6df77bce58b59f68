// The sparse solvers, and cuFFT on several devices, take part in checking as the other routines do.
#include <gmock/gmock.h>

#include "harness/simulated.hpp"
#include "simulator/libraries/marked_lines.hpp"

namespace warpschool {
namespace {

constexpr const char* kSparseAndSpread = "tests/simulator/libraries/mistakes/sparse_and_spread.cu";

toolchain::Simulation run_sparse_or_spread(const std::string& name) {
    static const std::filesystem::path program = harness::build(
        {.sources = {kSparseAndSpread}, .libraries = {"cufft", "cusolver", "cusparse"}});
    return harness::run(program, {name}, {.devices = 2});
}

TEST(SparseAndSpread, EachMistakeIsFoundAtItsLine) {
    EXPECT_GE(expect_marked_findings(kSparseAndSpread, run_sparse_or_spread), 22);
}

TEST(SparseAndSpread, KernelsWorkOnThePartsBetweenTwoTransforms) {
    const toolchain::Simulation run = run_sparse_or_spread("fft-sound");
    EXPECT_TRUE(run.trace.findings.empty()) << harness::describe(run);
    EXPECT_EQ(run.outcome.out, "64\n");
}

TEST(SparseAndSpread, EachSolverWorksInEachOrder) {
    const toolchain::Simulation run = run_sparse_or_spread("grid");
    EXPECT_TRUE(run.trace.findings.empty()) << harness::describe(run);
    EXPECT_EQ(run.outcome.out, "12\n");
}

}  // namespace
}  // namespace warpschool
