// A replay finds what the optimiser erased, and changes nothing else.
#include <gmock/gmock.h>

#include "harness/simulated.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool {
namespace {

using testing::HasSubstr;

/// One case, run without replays and with them.
class Replay : public testing::TestWithParam<std::string> {
protected:
    /// The errors, each as its kind and the text of its line.
    static std::vector<std::string> errors_of(const toolchain::Simulation& run) {
        std::vector<std::string> errors;
        for (const trace::Finding& finding : run.trace.findings) {
            if (finding.severity != trace::Severity::Error) continue;
            const trace::Location& place = finding.locations.at(0);
            errors.push_back(
                std::string(trace::name_of(finding.kind)) +
                support::split_lines(support::read_file(place.file)).at(place.line - 1));
        }
        return errors;
    }

    void TearDown() override {
        EXPECT_TRUE(plain_.outcome.succeeded()) << harness::describe(plain_);
        EXPECT_EQ(replayed_.outcome.describe(), plain_.outcome.describe());
        EXPECT_EQ(replayed_.outcome.out, plain_.outcome.out);
        EXPECT_EQ(replayed_.outcome.err, plain_.outcome.err);
        EXPECT_EQ(replayed_.trace.allocations.size(), plain_.trace.allocations.size());
        EXPECT_EQ(instructions_of(replayed_), instructions_of(plain_));
    }

    static std::vector<std::uint64_t> instructions_of(const toolchain::Simulation& run) {
        std::vector<std::uint64_t> counts;
        for (const trace::Launch& launch : run.trace.launches)
            counts.push_back(launch.counters.warp_instructions);
        return counts;
    }

    toolchain::CudaBuild build_{.sources = {"tests/simulator/replay/programs/cases.cu"}};
    toolchain::Simulation plain_ = harness::run(harness::build(build_), {GetParam()});
    toolchain::Simulation replayed_ =
        harness::run(harness::build(build_), {GetParam()}, harness::with_replays(build_));
};

std::string name_of_replay(const testing::TestParamInfo<std::string>& info) { return info.param; }

using ErasedFault = Replay;

TEST_P(ErasedFault, IsFoundOnlyByAReplay) {
    EXPECT_THAT(errors_of(plain_), testing::IsEmpty());
    const char* kind = GetParam() == "no_first_value" ? "uninitialised" : "out-of-bounds";
    EXPECT_THAT(errors_of(replayed_), testing::ElementsAre(testing::AllOf(testing::StartsWith(kind),
                                                                          HasSubstr(GetParam()))));
}

INSTANTIATE_TEST_SUITE_P(Replays, ErasedFault,
                         testing::Values("variables", "after_reset", "last_block", "later_shape",
                                         "later_arguments", "state_before", "no_first_value",
                                         "virtual_call", "sunk_load", "overwritten_load",
                                         "unread_array"),
                         name_of_replay);

using NoErasedFault = Replay;

TEST_P(NoErasedFault, GetsNoNewFinding) {
    EXPECT_EQ(errors_of(plain_).size(), GetParam() == "assertion" ? 1U : 0U)
        << harness::describe(plain_);
    EXPECT_EQ(harness::describe(replayed_), harness::describe(plain_));
}

INSTANTIATE_TEST_SUITE_P(Replays, NoErasedFault,
                         testing::Values("state_after", "right_virtual_call", "side_effects",
                                         "assertion", "tail_calls", "unwritten_padding",
                                         "libraries"),
                         name_of_replay);

// Neither file has a public name, so nvcc gives their private ones a new id in every build.
TEST(Replays, KeepThePrivateNamesOfSeveralFilesApart) {
    const support::TemporaryFolder folder;
    const auto write = [&](const char* name, const std::string& text) {
        support::write_file(folder.path() / name, text);
        return folder.path() / name;
    };
    const std::string part = R"(extern __device__ int more;
        namespace {
        __device__ int count;
        __global__ void fill(int* out) {
            int few[4];
            for (int i = 0; i < 5; ++i) if (i < count + more) few[i] = i;
            *out = few[0];
        }
        }
        template <int N> void start(int* out) {
            const int wanted = N;
            cudaMemcpyToSymbol(count, &wanted, sizeof wanted);
            fill<<<1, 1>>>(out);
        })";
    const toolchain::CudaBuild build{
        .sources = {write("main.cpp", "void both();\nint main() { both(); }"),
                    write("one, 1/part.cu", part + "template void start<3>(int*);"),
                    write("two/part.cu", part + "template void start<4>(int*);"),
                    write("both.cu", R"(__device__ int more = 1;
                        template <int N> void start(int* out);
                        void both() { int* p; cudaMalloc(&p, 4); start<3>(p); start<4>(p); cudaFree(p); })")}};
    const std::filesystem::path program = harness::build(build);
    EXPECT_THAT(harness::run(program).trace.findings, testing::IsEmpty());
    const toolchain::Simulation run = harness::run(program, {}, harness::with_replays(build));
    ASSERT_EQ(run.trace.findings.size(), 1U) << harness::describe(run);
    EXPECT_EQ(run.trace.findings[0].locations[0].file, build.sources[2]);
    EXPECT_EQ(run.trace.findings[0].locations[0].line, 6);

    const auto unreadable = harness::run(program, {}, {.replay_code = {build.sources[0]}});
    EXPECT_EQ(harness::describe(unreadable), "The program exited with status 0.\n");
}

}  // namespace
}  // namespace warpschool
