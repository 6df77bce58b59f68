#include <nlohmann/json.hpp>

#include "cli/command_test.hpp"

namespace warpschool::cli {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;
using Commands = CommandTest;

TEST_F(Commands, WrongUsageIsStatusTwoAndNamesTheCause) {
    const std::vector<std::pair<std::vector<std::string>, const char*>> cases{
        {{"chekc"}, "Did you mean 'check'?"},
        {{"check", "vectr-add"}, "Did you mean 'vector-add'?"},
        {{"run", "vectr-add"}, "Did you mean 'vector-add'?"},
        {{"check", "--nonsense"}, "--nonsense"},
        {{"check", "--seed", "-1"}, "--seed"},
        {{"check", "--device", "tpu"}, "auto, sim or gpu"},
        {{"check", "--profile", "v100"}, "a100"},
        {{"check", "--memory", "lots"}, "not a size"},
        {{"check", "--devices", "0"}, "from 1 to 8"},
        {{"run", "a.cu", "--devices", "9"}, "from 1 to 8"},
        {{"check", "--all", "--file", "course.toml"}, "--file takes one exercise"},
        {{"check", "vector-add", "--file", "a.cu", "--solution"}, "not both"},
        {{"check", "vector-add", "--file", "absent.cu"}, "absent.cu"},
        {{"list", "--course", "/no/course"}, "/no/course is not a course"},
        {{"list", "--", "x"}, "nothing after --"},
        {{"reset"}, "ID is required"},
        {{"solution", "second"}, "without a solution"},
        {{"run", "absent.cu"}, "absent.cu"},
        {{"run", "a.cu", "--report", "b.cu"}, "would write over the source file"},
        {{"run", "a.cu", "--report", "chapters"}, "cannot write"}};
    for (const auto& [words, cause] : cases) {
        const support::Outcome outcome = warpschool(words);
        EXPECT_EQ(outcome.code, 2) << cause;
        EXPECT_EQ(outcome.out, "") << cause;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
}

TEST_F(Commands, ListGivesPathsFromTheRoot) {
    const json second = json::parse(warpschool({"--course", ".", "list", "--json"}).out).at(1);
    EXPECT_EQ(second["id"], "second");
    EXPECT_EQ(second["chapter"], "02-invented");
    EXPECT_EQ(second["title"], "A title");
    EXPECT_EQ(second["points"], 5);
    EXPECT_EQ(second["starter"], "chapters/02-invented/01-second/second.cu");
    EXPECT_EQ(second["answer"], "answers/second.cu");
    EXPECT_EQ(second["solution"], "solutions/02-invented/01-second/second.cu");
}

TEST_F(Commands, HintsComeOneAtATime) {
    EXPECT_EQ(warpschool({"hint", "second"}).out, "Hint 1 of 3\nnudge\n");
    EXPECT_THAT(warpschool({"hint", "2"}).out, testing::EndsWith("Hint 2 of 3\npush\n"));
    EXPECT_THAT(warpschool({"hint", "second"}).out, testing::EndsWith("shove\n"));
    EXPECT_THAT(warpschool({"hint", "second"}).out, testing::EndsWith("Hint 3 of 3\nshove\n"));
}

TEST_F(Commands, ResetSaysWhereTheCopyIsAndSolutionChangesNothing) {
    scratch_.write(kAnswer, "my work");
    EXPECT_THAT(warpschool({"solution", "vector-add"}).out, HasSubstr(solution()));
    EXPECT_THAT(warpschool({"reset", "vector-add"}).out,
                HasSubstr(".warpschool/backups/vector_add.1.cu"));
    EXPECT_EQ(scratch_.read(".warpschool/backups/vector_add.1.cu"), "my work");
}

TEST_F(Commands, ALearnerFailsThenPassesThenGoesOn) {
    const support::Outcome first = warpschool({});
    EXPECT_EQ(first.code, 1) << first.err;
    EXPECT_THAT(first.out, HasSubstr("vector-add: failed"));
    EXPECT_EQ(scratch_.read(kAnswer), scratch_.read(course_file("chapters")));

    scratch_.write(kAnswer, solution());
    const support::Outcome second = warpschool({"check", "--json", "--seed", "12"});
    EXPECT_EQ(second.code, 0) << second.out;
    const json verdict = json::parse(second.out);
    EXPECT_EQ(verdict["seed"], 12);
    EXPECT_EQ(verdict["exercises"][0]["score"], verdict["exercises"][0]["max_score"]);
    EXPECT_EQ(verdict["exercises"][0]["checks"][0]["name"], "compiles");
    EXPECT_THAT(warpschool({"list"}).out,
                testing::AllOf(HasSubstr("  solved vector-add"), HasSubstr("> to do  second")));

    // `second` has no checks, which is the course's fault, and outranks the failure.
    scratch_.write(kAnswer, "nonsense");
    const support::Outcome all = warpschool({"check", "--all"});
    EXPECT_EQ(all.code, 3);
    EXPECT_THAT(all.out, HasSubstr("answers/vector_add.cu(1): error"));
    EXPECT_THAT(warpschool({"list"}).out, HasSubstr("0 of 2 solved"));
}

TEST_F(Commands, OtherFilesLeaveAnswersAndProgressAlone) {
    EXPECT_EQ(warpschool({"check", "1", "--solution"}).code, 0);
    EXPECT_EQ(warpschool({"check", "vector-add", "--file", course_file("solutions")}).code, 0);
    EXPECT_FALSE(fs::exists(scratch_.root() / "answers"));
    EXPECT_FALSE(fs::exists(scratch_.root() / ".warpschool"));
}

TEST_F(Commands, ListShowsOneChapterIfAsked) {
    EXPECT_THAT(warpschool({"list", "2"}).out,
                testing::AllOf(HasSubstr("to do  second"), testing::Not(HasSubstr("vector-add"))));
    EXPECT_EQ(json::parse(warpschool({"list", "2", "--json"}).out).size(), 1);
}

TEST_F(Commands, WatchRemembersWhereItWasSent) {
    warpschool({"watch", "second"});
    EXPECT_THAT(warpschool({"list"}).out, HasSubstr("> to do  second"));
}

TEST_F(Commands, AnInstalledTreeCanBeMoved) {
    support::Runner& runner = harness::tools().runner();
    const fs::path installed = scratch_.root() / "installed";
    const fs::path moved = scratch_.root() / "moved here";
    ASSERT_TRUE(
        runner
            .run({.arguments = {WARPSCHOOL_CMAKE, "--install", harness::tools().installation().root,
                                "--prefix", installed}})
            .succeeded());
    fs::rename(installed, moved);
    const support::Outcome outcome =
        runner.run({.arguments = {moved / "bin/warpschool", "check", "1", "--solution"},
                    .directory = scratch_.root()});
    EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
    EXPECT_EQ(runner.run({.arguments = {moved / "bin/warpschool", "test"}}).code, 2);
}

TEST_F(Commands, TestCountsWhatCouldNotStartAsFailed) {
    scratch_.write("CTestTestfile.cmake", R"(add_test(good true)
        add_test(bad false)
        add_test(absent /no/program)
        add_test(skipped false)
        set_tests_properties(skipped PROPERTIES SKIP_RETURN_CODE 1))");
    const support::Outcome outcome = harness::tools().runner().run(
        {.arguments = {program(), "test"},
         .environment = {{toolchain::kRootVariable, scratch_.root()}}});
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.out, testing::EndsWith("\n1 passed, 2 failed, 1 skipped\n"));
}

}  // namespace
}  // namespace warpschool::cli
