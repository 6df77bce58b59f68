#include "cli/command_test.hpp"

namespace warpschool::cli {
namespace {

using testing::HasSubstr;
using NewExercise = CommandTest;

TEST_F(NewExercise, PassesVerifyInANewChapter) {
    const support::Outcome made = warpschool({"new", "07-streams", "2d-switch"});
    EXPECT_THAT(made.out, HasSubstr("chapters/07-streams/01-2d-switch")) << made.err;
    const support::Outcome verified = warpschool({"verify", "streams"});
    EXPECT_EQ(verified.code, 0) << verified.out << verified.err;
}

TEST_F(NewExercise, NeedsNoHouseStyleAndTakesAnyNumberOfHints) {
    ASSERT_EQ(warpschool({"new", "07-streams", "scale"}).code, 0);
    const std::filesystem::path folder = "chapters/07-streams/01-scale";
    scratch_.write(folder / "README.md", "# 缩放\n\n## 任务\n\n把每个元素乘以系数。\n");
    std::string starter = scratch_.read(folder / "scale.cu");
    const std::size_t gap = starter.find("// TODO");
    starter.replace(gap, starter.find('\n', gap) - gap, "// TODO：补全核函数。");
    scratch_.write(folder / "scale.cu", starter);
    std::filesystem::remove(scratch_.root() / "solutions/07-streams/01-scale/README.md");
    std::filesystem::remove(scratch_.root() / "chapters/07-streams/README.md");

    const std::string manifest = "title = '缩放'\npoints = 5\n";
    scratch_.write(folder / "exercise.toml", manifest);
    EXPECT_EQ(warpschool({"hint", "scale"}).code, 2);
    scratch_.write(folder / "exercise.toml", manifest + "hints = ['一', '二', '三', '四', '五']\n");
    for (const char* heading : {"1 of 5", "2 of 5", "3 of 5", "4 of 5", "5 of 5", "5 of 5"}) {
        EXPECT_THAT(warpschool({"hint", "scale"}).out, HasSubstr(heading));
    }
    scratch_.write(folder / "exercise.toml", manifest + "hints = ['一']\n");
    EXPECT_THAT(warpschool({"hint", "scale"}).out, HasSubstr("1 of 1"));

    const support::Outcome verified = warpschool({"verify", "scale"});
    EXPECT_EQ(verified.code, 0) << verified.out << verified.err;
    const support::Outcome styled = warpschool({"verify", "scale", "--house-style"});
    EXPECT_EQ(styled.code, 1);
    EXPECT_THAT(styled.out, HasSubstr("1 hint"));

    scratch_.write(folder / "scale.cu", scratch_.read("solutions/07-streams/01-scale/scale.cu"));
    EXPECT_THAT(warpschool({"verify", "scale"}).out, HasSubstr("The starter fails no check."));
}

TEST_F(NewExercise, GoesLastInAChapterByAnyOfItsNames) {
    EXPECT_THAT(warpschool({"new", "1", "a"}).out, HasSubstr("01-programming-model/04-a"));
    EXPECT_THAT(warpschool({"new", "invented", "b"}).out, HasSubstr("02-invented/02-b"));
    EXPECT_THAT(warpschool({"new", "02-invented", "c"}).out, HasSubstr("02-invented/03-c"));
}

TEST_F(NewExercise, CanStartFromAnother) {
    ASSERT_EQ(warpschool({"new", "07-exam", "my-sum", "--from", "vector-add"}).code, 0);
    EXPECT_EQ(scratch_.read("solutions/07-exam/01-my-sum/my_sum.cu"), solution());
    EXPECT_THAT(scratch_.read("tests/chapters/07-exam/01-my-sum/wrong/leaks.cu"),
                HasSubstr("Caught only by"));
    EXPECT_THAT(scratch_.read("chapters/07-exam/01-my-sum/README.md"),
                HasSubstr("(../../01-programming-model/01-hello-threads/README.md)"));
}

TEST_F(NewExercise, RefusesWhatWouldDamageTheCourse) {
    const std::string before = warpschool({"list"}).out;
    scratch_.write("solutions/02-invented/02-begun/begun.cu", "my work");
    const std::vector<std::pair<std::vector<std::string>, const char*>> cases{
        {{"new", "1"}, "ID is required"},
        {{"new", "1", "../up"}, "cannot be an id"},
        {{"new", "1", "Row_Sums"}, "cannot be an id"},
        {{"new", "1", "7"}, "cannot be an id"},
        {{"new", "1", ""}, "cannot be an id"},
        {{"new", "1", "second"}, "01-second already"},
        {{"new", "1", "invented"}, "names a chapter"},
        {{"new", "2", "begun"}, "02-begun"},
        {{"new", "streams", "a"}, "as in 03-streams"},
        {{"new", "", "a"}, "there is no chapter"},
        {{"new", "02-other", "a"}, "02-invented already"},
        {{"new", "1", "a", "--from", "second"}, "without a solution"}};
    for (const auto& [words, cause] : cases) {
        const support::Outcome outcome = warpschool(words);
        EXPECT_EQ(outcome.code, 2) << cause;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
    EXPECT_EQ(warpschool({"list"}).out, before);
}

}  // namespace
}  // namespace warpschool::cli
