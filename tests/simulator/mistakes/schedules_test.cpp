// Blocks that listen to each other get an order that is unkind on every seed, and repeatable.
#include <gtest/gtest.h>

#include <iterator>
#include <set>
#include <sstream>

#include "harness/simulated.hpp"
#include "simulator/mistakes/verdicts.hpp"

namespace warpschool {
namespace {

constexpr std::uint64_t kScheduleSeeds = 20;

toolchain::Simulation run_scheduled(const std::vector<std::string>& arguments, std::uint64_t seed) {
    static const auto program =
        harness::build({.sources = {"tests/simulator/mistakes/schedules.cu"}});
    return verdicts::run_on_one_core_and_two(program, arguments, {.seed = seed});
}

std::vector<int> tickets_of(int blocks, std::uint64_t seed) {
    std::istringstream out(run_scheduled({"tickets", std::to_string(blocks)}, seed).outcome.out);
    return {std::istream_iterator<int>(out), {}};
}

TEST(Schedules, BreakEveryFlawedLookBackAndNoSoundOne) {
    for (std::uint64_t seed = 0; seed < kScheduleSeeds; ++seed) {
        const toolchain::Simulation run = run_scheduled({"scans"}, seed);
        verdicts::expect_silence(run);
        EXPECT_EQ(run.outcome.out, "10000 10000 ") << "seed " << seed;
    }
}

TEST(Schedules, AWaitCountsAsOneLoad) {
    const toolchain::Simulation run = run_scheduled({"scans"}, 1);
    // Of the 300 tiles of the sound scan, the first has nothing to wait for.
    EXPECT_EQ(run.trace.launches.at(0).counters.global_load_requests, 299U);
}

TEST(Schedules, NeverStartWithTheFirstBlockNorEndWithTheLast) {
    for (std::uint64_t seed = 0; seed < kScheduleSeeds; ++seed) {
        for (const int blocks : {2, 5, 9, 49, 100}) {
            const std::vector<int> tickets = tickets_of(blocks, seed);
            ASSERT_EQ(std::set(tickets.begin(), tickets.end()).size(),
                      static_cast<std::size_t>(blocks));
            EXPECT_NE(tickets.front(), 0);
            EXPECT_NE(tickets.back(), blocks - 1);
        }
    }
}

TEST(Schedules, ShowASlipRoundALockWhoeverTakesItFirst) {
    for (const auto& [blocks, warps] : {std::pair{"2", "1"}, {"1", "2"}, {"4", "1"}}) {
        for (const char* culprit : {"0", "1"}) {
            for (std::uint64_t seed = 0; seed < 4; ++seed) {
                SCOPED_TRACE(testing::Message()
                             << blocks << " blocks, holder " << culprit << ", seed " << seed);
                const auto writes = run_scheduled({"lock", "writes", blocks, warps, culprit}, seed);
                EXPECT_NE(verdicts::find(writes, "race", "error"), nullptr);
                const auto unfenced =
                    run_scheduled({"lock", "unfenced", blocks, warps, culprit}, seed);
                EXPECT_NE(verdicts::find(unfenced, "race", "warning"), nullptr);
            }
        }
    }
}

TEST(Schedules, OtherOrdersOfASoundLockLeaveNoTrace) {
    // The last launch is longer than the other orders are followed.
    for (const char* blocks : {"1", "2", "3000"}) {
        const toolchain::Simulation run = run_scheduled({"lock", "sound", blocks, "4", "0"}, 0);
        verdicts::expect_silence(run);
        EXPECT_EQ(run.outcome.out, "1") << "only the first holder sees the value untouched";
    }
}

TEST(Schedules, DifferBetweenSeeds) { EXPECT_NE(tickets_of(100, 1), tickets_of(100, 2)); }

}  // namespace
}  // namespace warpschool
