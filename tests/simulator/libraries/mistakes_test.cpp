// The libraries take part in checking as kernels do.
#include <gmock/gmock.h>

#include "harness/simulated.hpp"
#include "report/wording/wording.hpp"
#include "simulator/libraries/marked_lines.hpp"

namespace warpschool {
namespace {

constexpr const char* kMistakes = "tests/simulator/libraries/mistakes/mistakes.cu";

toolchain::Simulation run_case(const std::string& name) {
    static const std::filesystem::path program =
        harness::build({.sources = {kMistakes},
                        .libraries = {"cublas", "cufft", "curand", "cusolver", "cusparse"}});
    return harness::run(program, {name});
}

TEST(LibraryMistakes, EachIsFoundAtItsLine) {
    EXPECT_GE(expect_marked_findings(kMistakes, run_case), 18);
}

TEST(LibraryMistakes, AdviceOnStreamsNamesTheLibrarysOwnCall) {
    EXPECT_THAT(report::in_words(run_case("streams").trace.findings.at(0).advice),
                testing::HasSubstr("cublasSetStream"));
}

TEST(LibraryMistakes, DestroyingACublasHandleWaitsForTheDevice) {
    const toolchain::Simulation run = run_case("destroy-waits");
    EXPECT_TRUE(run.trace.findings.empty()) << harness::describe(run);
    EXPECT_EQ(run.outcome.out, "1\n");
}

TEST(LibraryMistakes, SoundUseHasNoneAndIsInTheStreamLog) {
    const toolchain::Simulation run = run_case("sound");
    EXPECT_TRUE(run.trace.findings.empty()) << harness::describe(run);
    EXPECT_EQ(run.outcome.out, "560 70\n");
    std::vector<trace::Operation> calls = run.trace.operations;
    std::erase_if(calls, [](const auto& one) { return one.kind != trace::OperationKind::Library; });
    ASSERT_EQ(calls.size(), 6U);
    EXPECT_EQ(calls[0].call, "cublasSsyrk");
    EXPECT_EQ(calls[0].stream, 1U);
    ASSERT_EQ(calls[0].traffic.size(), 2U);
    EXPECT_EQ(calls[0].traffic[0].bytes_read, 64 * sizeof(float));
    EXPECT_EQ(calls[0].traffic[1].bytes_read, 0U);
    EXPECT_EQ(calls[0].traffic[1].bytes_written, 36 * sizeof(float));
}

}  // namespace
}  // namespace warpschool
