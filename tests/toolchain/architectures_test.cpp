#include "toolchain/architectures.hpp"

#include <gtest/gtest.h>

namespace warpschool::toolchain {
namespace {

/// The architecture, the profile, and a mark if there is a remark.
std::string aim_for(const std::vector<Architecture>& named, const std::string& profile = "") {
    const Aim aim = aim_at_simulator(named, profile, 13);
    return std::to_string(aim.architecture.number) + aim.architecture.suffix + " " + aim.profile +
           (aim.remark.empty() ? "" : "!");
}

TEST(Architectures, TheNewestThatTheCardRunsIsTaken) {
    EXPECT_EQ(aim_for({}, "t4"), "75 t4");
    EXPECT_EQ(aim_for({{90}, {50}, {80}, {75}}), "80 ");
    EXPECT_EQ(aim_for({{90}, {50}, {80}, {75}}, "h100"), "90 h100");
    EXPECT_EQ(aim_at_gpu({{75}, {90}}, 86, 13).architecture.number, 75);
}

TEST(Architectures, NewerCodeGetsANewerCardUnlessOneIsNamed) {
    EXPECT_EQ(aim_for({{86}}), "86 rtx3060");
    EXPECT_EQ(aim_for({architecture_named("compute_90a")}), "90a h100");
    EXPECT_EQ(aim_for({{90}}, "t4"), "90 t4");
}

TEST(Architectures, OneThatCannotBeHadIsReplacedAloud) {
    EXPECT_EQ(aim_for({{20}}), "80 !");
    EXPECT_EQ(aim_for({{120}}), "90 h100!");
}

}  // namespace
}  // namespace warpschool::toolchain
