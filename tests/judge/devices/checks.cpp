#include "judge/checks.hpp"

#include "interface.hpp"

const Waiver no_kernel("runs-on-device");
const Waiver no_threads("parallel");

TEST(Right, HasThree) { EXPECT_EQ(count_devices().result(), 3); }

TEST(Right, HasItsOwnNumber) { EXPECT_EQ(count_devices.with({.devices = 2})().result(), 2); }

TEST(Right, AsksForTooMany) { count_devices.with({.devices = 9})(); }
