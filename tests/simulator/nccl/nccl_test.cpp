// NCCL with several ranks. The rules are those of its manual; one card cannot record them.
#include "simulator/libraries/marked_lines.hpp"
#include "toolchain/parts.hpp"

namespace warpschool {
namespace {

constexpr const char* kRanks = "tests/simulator/nccl/ranks.cu";

toolchain::Simulation run_ranks(const std::string& name) {
    static const std::filesystem::path program =
        harness::build({.sources = {kRanks}, .libraries = {"nccl"}});
    return harness::run(program, {name}, {.devices = 3});
}

TEST(Nccl, IsAPartOfItsOwn) {
    EXPECT_THAT(toolchain::parts_for({"m", "nccl"}), testing::ElementsAre("nccl"));
    EXPECT_THAT(toolchain::parts_for({"cublasLt"}), testing::ElementsAre("libraries"));
    EXPECT_EQ(toolchain::part_missed_in("a.cu:1:10: fatal error: nccl.h: No such file"), "nccl");
}

TEST(Nccl, SoundProgramsGetTheirResultsAndNoFinding) {
    const std::pair<const char*, int> cases[] = {{"group", 21}, {"threads", 21}, {"types", 50},
                                                 {"order", 1},  {"graphs", 3},   {"split", 1},
                                                 {"relay", 1},  {"abort", 1}};
    for (const auto& [name, checks] : cases) {
        const toolchain::Simulation run = run_ranks(name);
        EXPECT_TRUE(run.trace.findings.empty()) << name << ": " << harness::describe(run);
        EXPECT_EQ(run.outcome.out, std::to_string(checks) + " checks\n") << name;
    }
}

// One thread's call finishes the copies that the others wait for, which shows only now and then.
TEST(Nccl, ACopyHasArrivedWhenAnotherThreadsWaitEnds) {
    for (int run = 0; run < 10; ++run) ASSERT_EQ(run_ranks("threads").outcome.out, "21 checks\n");
}

TEST(Nccl, EachMistakeIsFoundAtItsLine) {
    EXPECT_GE(expect_marked_findings(kRanks, run_ranks), 25);
}

TEST(Nccl, OneMistakeIsOneFinding) {
    for (const char* name : {"count", "root", "small", "absent"}) {
        const toolchain::Simulation run = run_ranks(name);
        for (const trace::Finding& finding : run.trace.findings)
            EXPECT_EQ(finding.kind, run.trace.findings.front().kind) << harness::describe(run);
        EXPECT_TRUE(toolchain::has_error(run.trace)) << name;
    }
}

TEST(Nccl, ACollectiveIsOneEntryOfEachRanksStream) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> places;
    const toolchain::Simulation run = run_ranks("split");
    for (const trace::Operation& one : run.trace.operations) {
        if (one.kind != trace::OperationKind::Library) continue;
        EXPECT_EQ(one.call, "ncclAllGather");
        ASSERT_EQ(one.traffic.size(), 2U);
        EXPECT_EQ(one.traffic[0].bytes_read, sizeof(float));
        EXPECT_EQ(one.traffic[1].bytes_written, 2 * sizeof(float));
        places.emplace_back(one.device, one.stream);
    }
    ASSERT_EQ(places.size(), 2U);
    EXPECT_EQ(places[0].first, 2U);
    EXPECT_EQ(places[1].first, 1U);
    EXPECT_NE(places[0].second, places[1].second);
}

}  // namespace
}  // namespace warpschool
