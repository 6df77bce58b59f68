#include "toolchain/second_try.hpp"

#include <gmock/gmock.h>

#include "harness/simulated.hpp"

namespace warpschool::toolchain {
namespace {

TEST(SecondTry, BuildsCpp20AndAKernelThatLaunchesOne) {
    const CudaBuild request{.sources = {harness::source_file(R"(
        template <class T> concept Small = sizeof(T) <= 4;
        template <Small T> __global__ void child(T) {}
        __global__ void parent() { child<<<1, 1>>>(1); }
        int main() {})")}};
    const Built built = harness::tools().build(request);
    EXPECT_TRUE(built.succeeded) << built.diagnostics;
    EXPECT_EQ(harness::tools().build_for_replay(request).size(), 1U);
}

TEST(SecondTry, IsNotMadeForAPlainSlipOrAStandardThatWasNamed) {
    CudaBuild request{.sources = {harness::source_file("int main() {}")}};
    for (const char* diagnostics :
         {"a.cu(2): error: expected a \";\"\n", "a.cu(2): error: identifier \"i\" is undefined\n",
          "a.cu:1:10: fatal error: b.h: No such file\n", "collect2: error: ld returned 1\n"}) {
        EXPECT_FALSE(amend_for_second_try(request, diagnostics)) << diagnostics;
    }
    request.standard = "c++17";
    EXPECT_FALSE(amend_for_second_try(request, "a.cu(2): error: \"auto\" is not allowed here\n"));
}

}  // namespace
}  // namespace warpschool::toolchain
