#include "judge/checks.hpp"
#include "interface.hpp"

Outcome scaled(int n) {
    Random random(n);
    const std::vector<float> in = random.floats(n);
    const auto factor = static_cast<float>(random.real(2, 3));
    std::vector<float> expected(n);
    for (int i = 0; i < n; ++i) {
        expected[i] = factor * in[i];  // One rounding, so the comparison is exact.
    }
    return scale(device_in(in), device_out(expected), factor, n);
}

TEST(Right, ScalesEveryElement) {
    for (const int n : {1000, 0, 1, 16384}) {
        EXPECT_THAT(scaled(n), IsRight());
    }
}

TEST(Lesson, IsCoalesced) { EXPECT_THAT(scaled(16384), Coalesced()); }
