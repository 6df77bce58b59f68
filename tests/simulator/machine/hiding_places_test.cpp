// Which kernels are spared their replay.
#include "simulator/device/hiding_places.hpp"

#include <gtest/gtest.h>

#include "simulator/machine/program.hpp"

namespace warpschool::device {
namespace {

/// A kernel body that has an address in %at, and a test of its thread's number in %p.
std::vector<ptx::Module> build_of(const std::string& body) {
    return {ptx::parse(R"(.version 7.0
        .target sm_80
        .address_size 64
        .visible .entry kernel(.param .u64 values) {
            .reg .b32 %t, %value, %sum;
            .reg .b64 %at;
            .reg .pred %p;
            ld.param.u64 %at, [values];
            mov.u32 %t, %tid.x;
            setp.lt.u32 %p, %t, 5;)" +
                       body + "ret; }")};
}

bool needs_replay(const std::string& unoptimised, const std::string& optimised) {
    machine::Memory memory(1);
    machine::Program first(build_of(unoptimised), memory);
    machine::Program second(build_of(optimised), memory);
    return can_hide_fault(first.find_kernel("kernel")->code(),
                          second.find_kernel("kernel")->code());
}

bool needs_replay(const std::string& body) { return needs_replay(body, body); }

constexpr const char* kCopy = "ld.u32 %value, [%at]; st.u32 [%at + 4], %value;";

TEST(HidingPlaces, AreNotInACopyOrASum) {
    EXPECT_FALSE(needs_replay(kCopy));
    EXPECT_FALSE(needs_replay(R"(
              mov.u32 %sum, 0;
        NEXT: ld.u32 %value, [%at];
              add.u32 %sum, %sum, %value;
              @%p bra NEXT;
              st.u32 [%at], %sum;)"));
}

TEST(HidingPlaces, AreInALoadThatOnePathWastes) {
    EXPECT_TRUE(needs_replay("ld.u32 %value, [%at]; @%p bra END; st.u32 [%at], %value; END:"));
    EXPECT_TRUE(needs_replay("NEXT: ld.u32 %value, [%at]; @%p bra NEXT; st.u32 [%at], %value;"));
    EXPECT_TRUE(
        needs_replay("ld.u32 %value, [%at]; selp.u32 %sum, %value, 0, %p; st.u32 [%at], %sum;"));
}

TEST(HidingPlaces, AreInAnAccessThatTheOptimiserDropped) {
    EXPECT_TRUE(needs_replay(kCopy, "st.u32 [%at + 4], 0;"));
}

TEST(HidingPlaces, AreInLocalVariables) {
    EXPECT_TRUE(needs_replay("st.u32 [%at], %sum;"));
    EXPECT_TRUE(needs_replay(".local .b32 few[4]; st.local.u32 [few], %t;"));
}

}  // namespace
}  // namespace warpschool::device
