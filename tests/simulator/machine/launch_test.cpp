// Shapes of PTX that nvcc cannot be relied on to emit.

#include <gmock/gmock.h>

#include <array>
#include <cstring>

#include "report/wording/wording.hpp"
#include "simulator/device/device.hpp"

namespace warpschool::device {
namespace {

struct Ran {
    LaunchOutcome outcome;
    std::vector<std::uint32_t> values;
};

/// Runs a kernel body that has its thread's number in %t, and the address of its value in %at.
LaunchOutcome launch_body(machine::Memory& memory, const machine::Allocation& values,
                          const std::string& body, machine::LaunchConfig config = {}) {
    std::vector<ptx::Module> modules;
    modules.push_back(ptx::parse(R"(.version 7.0
        .target sm_80
        .address_size 64
        .visible .entry kernel(.param .u64 values) {
            .reg .b32 %t, %r<4>;
            .reg .b64 %start, %at;
            .reg .pred %p;
            ld.param.u64 %start, [values];
            mov.u32 %t, %tid.x;
            mov.u32 %r0, %ctaid.x;
            mad.lo.u32 %t, %r0, 32, %t;
            mad.wide.u32 %at, %t, 4, %start;)" +
                                 body + "ret; }"));
    machine::Program program(std::move(modules), memory);
    config.block = {32, 1, 1};
    config.parameters.resize(sizeof values.info.address);
    std::memcpy(config.parameters.data(), &values.info.address, config.parameters.size());
    config.budget = 100'000;
    return run_launch(memory, *program.find_kernel("kernel"), config, {});
}

/// The same, on device memory that holds zeros.
Ran run_body(const std::string& body, std::uint32_t blocks = 1, unsigned cores = 1) {
    machine::Memory memory(1);
    machine::Allocation& values = memory.allocate(trace::MemoryKind::Device, 128ULL * blocks, {});
    values.storage.fill(0, 0, values.info.bytes);
    Ran ran{launch_body(memory, values, body, {.grid = {blocks, 1, 1}, .cores = cores}),
            std::vector<std::uint32_t>(32ULL * blocks)};
    values.storage.read(0, ran.values.data(), values.info.bytes);
    return ran;
}

TEST(Reconvergence, WaitsForABlockThatIsPlacedAfterTheEnd) {
    const Ran ran = run_body(R"(
              setp.lt.u32 %p, %t, 5;
              @%p bra COLD;
        JOIN: activemask.b32 %r1;
              st.global.u32 [%at], %r1;
              ret;
        COLD: add.u32 %r2, %t, 1;
              bra JOIN;)");
    EXPECT_THAT(ran.values, testing::Each(0xFFFFFFFFU));
    EXPECT_EQ(ran.outcome.launch.counters.global_store_requests, 1U);
}

TEST(Reconvergence, HoldsBackLanesThatJumpToTheTopOfALoopEarly) {
    const Ran ran = run_body(R"(
              mov.u32 %r1, 0;
        TOP:  setp.eq.u32 %p, %r1, 4;
              @%p ret;
              st.global.u32 [%at], %r1;
              add.u32 %r1, %r1, 1;
              setp.lt.u32 %p, %t, 16;
              @%p bra TOP;
              add.u32 %r2, %t, 1;
              bra TOP;)");
    EXPECT_THAT(ran.values, testing::Each(3U));
    EXPECT_EQ(ran.outcome.launch.counters.global_store_requests, 4U);
}

TEST(Reconvergence, SurvivesALoopWithTwoEntries) {
    const Ran ran = run_body(R"(
              mov.u32 %r1, 0;
              setp.lt.u32 %p, %t, 16;
              @%p bra TWO;
        ONE:  add.u32 %r1, %r1, 1;
        TWO:  add.u32 %r1, %r1, 10;
              setp.lt.u32 %p, %r1, 30;
              @%p bra ONE;
              st.global.u32 [%at], %r1;)");
    EXPECT_EQ(ran.values[0], 32U);
    EXPECT_EQ(ran.values[31], 33U);
    EXPECT_EQ(ran.outcome.launch.counters.global_store_requests, 1U);
}

TEST(DivergentBranches, CountAJumpTableThatSendsLanesToDifferentLabels) {
    const auto count_with = [](const std::string& index) {
        const Ran ran = run_body(index + R"(
            TABLE: .branchtargets ONE, TWO, ONE;
                   brx.idx %r1, TABLE;
            ONE:   st.global.u32 [%at], %t;
            TWO:   add.u32 %r2, %t, 1;)");
        return ran.outcome.launch.counters.divergent_branches;
    };
    EXPECT_EQ(count_with("and.b32 %r1, %t, 1;"), 1U);
    EXPECT_EQ(count_with("and.b32 %r1, %t, 2;"), 0U);
    EXPECT_EQ(count_with("mov.u32 %r1, 1;"), 0U);
}

TEST(Refusal, ComesOnlyWhenTheInstructionRuns) {
    const std::string body = "@%p frobnicate.b32 %r1, %t;";
    EXPECT_THAT(run_body("setp.gt.u32 %p, %t, 99;" + body).outcome.findings, testing::IsEmpty());
    const Ran ran = run_body("setp.gt.u32 %p, %t, 9;" + body);
    EXPECT_EQ(ran.outcome.stop, machine::Stop::Unsupported);
    ASSERT_EQ(ran.outcome.findings.size(), 1U);
    EXPECT_THAT(report::in_words(ran.outcome.findings[0].message),
                testing::HasSubstr("`frobnicate.b32`"));
}

TEST(UndefinedRegister, IsAFaultOnlyWhenItDecides) {
    EXPECT_THAT(run_body("add.u32 %r1, %r2, 1;").outcome.findings, testing::IsEmpty());
    const Ran ran = run_body("setp.eq.u32 %p, %r2, 1; @%p ret;");
    ASSERT_EQ(ran.outcome.findings.size(), 1U);
    EXPECT_EQ(ran.outcome.findings[0].kind, trace::FindingKind::Uninitialised);
}

TEST(AtomicExchange, KnowsWhatTheHostWroteIntoManagedMemory) {
    const std::string body = R"(
        atom.global.exch.b32 %r1, [%at], 1;
        setp.eq.u32 %p, %r1, 0;
        @%p ret;)";
    for (const bool host_writes : {true, false}) {
        std::array<std::uint32_t, 32> locks{};
        machine::Memory memory(1);
        const machine::Allocation& managed =
            memory.adopt(trace::MemoryKind::Managed, reinterpret_cast<std::uint64_t>(locks.data()),
                         reinterpret_cast<std::byte*>(locks.data()), sizeof locks, {}, true);
        if (host_writes) locks.fill(0);
        EXPECT_EQ(launch_body(memory, managed, body).findings.size(), host_writes ? 0U : 1U);
        EXPECT_THAT(locks, testing::Each(1U));
    }
}

/// Device 2 stores to memory that was allocated while device 1 was current.
LaunchOutcome store_across_devices(trace::MemoryKind kind, std::uint32_t peers) {
    machine::Memory memory(1);
    machine::Allocation& values = memory.allocate(kind, 128, {"a.cu", 7});
    values.info.device = 1;
    return launch_body(memory, values, "st.global.u32 [%at], %t;", {.device = 2, .peers = peers});
}

TEST(OtherDevice, ItsMemoryStopsTheLaunchWithBothDevicesAndTheCure) {
    using enum trace::MemoryKind;
    using testing::HasSubstr;
    for (const trace::MemoryKind kind : {Device, Array, Global, Constant, Heap}) {
        const LaunchOutcome outcome = store_across_devices(kind, 0b1001);
        EXPECT_EQ(outcome.stop, machine::Stop::IllegalAddress);
        ASSERT_EQ(outcome.findings.size(), 1U);
        EXPECT_EQ(outcome.findings[0].kind, trace::FindingKind::BadPointer);
        EXPECT_EQ(report::in_words(outcome.findings[0].message),
                  "thread 0 of block 0 wrote the 128 bytes allocated at a.cu:7 on device 1, but "
                  "the kernel runs on device 2");
        EXPECT_THAT(report::in_words(outcome.findings[0].advice),
                    testing::AllOf(HasSubstr("cudaSetDevice(1)"), HasSubstr("cudaMemcpyPeer"),
                                   HasSubstr("cudaDeviceEnablePeerAccess(1, 0)")));
    }
}

TEST(OtherDevice, IsNoBarToPeersOrToMemoryThatTheHostShares) {
    using enum trace::MemoryKind;
    EXPECT_THAT(store_across_devices(Device, 0b10).findings, testing::IsEmpty());
    EXPECT_THAT(store_across_devices(Managed, 0).findings, testing::IsEmpty());
    EXPECT_THAT(store_across_devices(Pinned, 0).findings, testing::IsEmpty());
}

TEST(Cores, ALaunchThatIsTakenBackLeavesNoMark) {
    const std::string body = R"(
        ld.global.u32 %r1, [%at];
        add.u32 %r1, %r1, 1;
        st.global.u32 [%at], %r1;
        setp.eq.u32 %p, %t, 16383;
        @%p st.global.u32 [%at+4], %r1;)";
    const Ran ran = run_body(body, 512, 4);
    EXPECT_THAT(ran.values, testing::Each(1U));
    ASSERT_EQ(ran.outcome.findings.size(), 1U);
    EXPECT_EQ(ran.outcome.launch.counters, run_body(body, 512, 1).outcome.launch.counters);
}

TEST(Cores, AnEndlessLoopNamesTheFirstBlockThatHangs) {
    for (const unsigned cores : {1U, 4U}) {
        const Ran ran = run_body("setp.ge.u32 %p, %r0, 40; TOP: @%p bra TOP;", 64, cores);
        EXPECT_EQ(ran.outcome.stop, machine::Stop::Hang);
        ASSERT_EQ(ran.outcome.findings.size(), 1U);
        EXPECT_THAT(report::in_words(ran.outcome.findings[0].locations.at(0).note),
                    testing::HasSubstr("block 40 "));
    }
}

TEST(LoadsInFlight, GoByDataDependence) {
    const std::string first = "ld.global.u32 %r1, [%at]; add.u32 %r3, %r1, 1;";
    EXPECT_EQ(
        run_body(first + "ld.global.u32 %r2, [%start];").outcome.launch.counters.loads_in_flight,
        2U);
    EXPECT_EQ(run_body(first + "mad.wide.u32 %at, %r1, 4, %start; ld.global.u32 %r2, [%at];")
                  .outcome.launch.counters.loads_in_flight,
              1U);
}

}  // namespace
}  // namespace warpschool::device
