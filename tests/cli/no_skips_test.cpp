#include "cli/command_test.hpp"

namespace warpschool::cli {
namespace {

using testing::HasSubstr;
using NoSkips = CommandTest;

TEST_F(NoSkips, FailsAndNamesEverySkipThatIsNotForAGpu) {
    // Split, so that a failure of this test is not taken for a skip.
    const std::string mark = std::string("[  SKIP") + "PED ]";
    scratch_.write("gtest.sh", "printf '[ RUN ] %s\\na.cpp:1: Skipped\\n%s\\n" + mark +
                                   " it\\n' \"$1\" \"$2\"\n");
    scratch_.write("CTestTestfile.cmake", R"cmake(add_test(good true)
        add_test(off true)
        add_test(script sh -c "echo no GPU is used; echo there is no slurm; exit 77")
        add_test(gpu_script sh -c "echo It needs a GPU.; exit 77")
        add_test(unit sh gtest.sh "no GPU" "there is no fish")
        add_test(gpu_unit sh gtest.sh Unit "This machine has a GPU.")
        set_tests_properties(off PROPERTIES DISABLED ON)
        set_tests_properties(script gpu_script PROPERTIES SKIP_RETURN_CODE 77)
        set_tests_properties(unit gpu_unit PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED))cmake");
    support::Command command{.arguments = {program(), "test"},
                             .environment = {{toolchain::kRootVariable, scratch_.root()}}};
    EXPECT_EQ(harness::tools().runner().run(command).code, 0);

    command.arguments.emplace_back("--no-skips");
    const support::Outcome outcome = harness::tools().runner().run(command);
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.out, HasSubstr("off fails, as it did not run: It is disabled.\n"));
    EXPECT_THAT(outcome.out, HasSubstr("script fails, as it did not run: there is no slurm\n"));
    EXPECT_THAT(outcome.out, HasSubstr("unit fails, as it did not run: there is no fish\n"));
    EXPECT_THAT(outcome.out, testing::EndsWith("\n1 passed, 3 failed, 2 skipped\n"));
}

}  // namespace
}  // namespace warpschool::cli
