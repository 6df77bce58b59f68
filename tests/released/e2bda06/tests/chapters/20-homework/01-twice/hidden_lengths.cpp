#include "interface.hpp"
#include "judge/checks.hpp"

Outcome scaled(int n);  // In checks.cpp.

TEST(Right, ScalesALongArray) { EXPECT_THAT(scaled(40000), IsRight()); }
