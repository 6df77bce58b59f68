#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "classroom/archives.hpp"
#include "classroom/grade_command.hpp"

namespace warpschool::classroom {
namespace {

namespace fs = std::filesystem;

using testing::HasSubstr;
using testing::Not;

/// Grades the real exercise `coalescing`.
class GradeTest : public GradeCommand {
protected:
    GradeTest() { scratch_.borrow("coalescing"); }

    /// Gives the exercise checks of its own, which the test may change.
    fs::path own_checks() const {
        const fs::path link = scratch_.root() / "tests/chapters/03-global-memory/01-coalescing";
        const fs::path original = fs::canonical(link);
        fs::remove(link);
        fs::copy(original, link);
        return link / "checks.cpp";
    }
};

TEST_F(GradeTest, GradesAClassAndWritesEveryReport) {
    const std::string secret = scratch_.root() / "secret.cu";
    scratch_.write(secret, "TOP SECRET\nTOP SECRET\n");
    const std::string unsafe =
        bias_answer("y", "x",
                    ("\n#line 1 \"" + secret +
                     "\"\n"
                     "if (row == 0 && col == 0) (void)*(const volatile float*)(in + rows * cols);")
                        .c_str());
    scratch_.write("work.toml",
                   "exercises = ['coalescing']\nseed = 7\npoints = 20\n"
                   "[credit]\nright = 5\nsafe = 2\nlesson = 3\n");
    scratch_.write("class.zip",
                   zipped({{"right_1_91_coalescing.cu", bias_answer("y", "x")},
                           {"=copy<b>_LATE_2_92_Coalescing-1.cu",
                            support::replace_all(bias_answer("y", "x"), "\n", "\r\n")},
                           {"strided_3_93_coalescing.cu", bias_answer("x", "y")},
                           {"unsafe_4_94_coalescing.cu", unsafe},
                           {"broken_5_95_coalescing.cu", "#error <script>alert(1)</script>\n"},
                           {"unsure_6_96_coalescing.cu", bias_answer("x", "y")},
                           {"unsure_6_97_coalescing-1.cu", bias_answer("y", "x")},
                           {"essay_7_98_essay.pdf", ""}}));
    scratch_.write("sheet.csv", "ID,Lab (9)\n1,\n2,\n3,\n4,\n5,\n6,\n7,\n8,\n");
    const std::string command =
        "warpschool grade class.zip --settings work.toml --gradebook sheet.csv --out out";

    support::Outcome outcome = shell(command);
    ASSERT_EQ(outcome.code, 1) << outcome.out;
    EXPECT_THAT(outcome.out, HasSubstr("Judged 4 of 4 distinct answers."));
    EXPECT_THAT(outcome.out, HasSubstr("Handed in nothing:\n  8\n"));
    EXPECT_THAT(grades(), testing::ElementsAre("student_id,name,status,score,max_score",
                                               "1,right,graded,20,20", "2,'=copy<b>,graded,20,20",
                                               "3,strided,graded,14,20", "4,unsafe,graded,10,20",
                                               "5,broken,graded,0,20", "6,unsure,ambiguous,,20",
                                               "7,essay,held,,20", "8,8,missing,0,20"));
    EXPECT_EQ(scratch_.read("out/gradebook.csv"),
              "ID,Lab (9)\n1,20\n2,20\n3,14\n4,10\n5,0\n6,\n7,\n8,0\n");
    EXPECT_THAT(scratch_.read("out/repairs.csv"),
                HasSubstr("2,Coalescing-1.cu,repaired,converted CRLF"));

    const std::string page = scratch_.read("out/index.html");
    for (const char* text :
         {"=copy&lt;b&gt;", "Canvas marks it as late", "has a fault: out-of-bounds"})
        EXPECT_THAT(page, HasSubstr(text));
    for (const std::string& text : {outcome.out, page})
        EXPECT_THAT(text, HasSubstr("There is no coalescing.cu, only essay.pdf."));
    EXPECT_THAT(page, HasSubstr("100%<td><a href=\"similarity/coalescing-1.html\">"));
    EXPECT_EQ(nlohmann::json::parse(scratch_.read("out/grades.json"))["similarity"][0]["students"],
              nlohmann::json::array({"1", "2"}));
    EXPECT_THAT(scratch_.read("out/feedback/5.html"), HasSubstr("&lt;script&gt;"));
    EXPECT_EQ(shell("grep -rlE 'TOP SECRET|<script' out --exclude-dir=graded --include=*.html; "
                    "grep -rl 'TOP SECRET' out")
                  .out,
              "");
    EXPECT_EQ(shell("python3 -c \"import xml.etree.ElementTree as x; "
                    "print(len(x.parse('out/junit.xml').findall('testsuite/testcase/error')))\"")
                  .out,
              "2\n");

    const auto strided =
        nlohmann::json::parse(scratch_.read("out/grades.json"))["students"][2]["exercises"][0];
    const auto repeated = nlohmann::json::parse(
        shell(strided["command"].get<std::string>() + " --json 2>/dev/null").out);
    EXPECT_EQ(repeated["seed"], 7);
    for (std::size_t i = 0; i < strided["checks"].size(); ++i)
        EXPECT_EQ(repeated["exercises"][0]["checks"][i]["status"], strided["checks"][i]["status"]);

    outcome = shell("sed -i s/20/10/ work.toml && " + command + " --choose 6=coalescing.cu");
    EXPECT_EQ(outcome.code, 1) << outcome.out;
    EXPECT_THAT(outcome.out, HasSubstr("Judged 0 of 4"));
    EXPECT_THAT(grades(), testing::Contains("6,unsure,graded,7,10"));
}

TEST_F(GradeTest, ResumesAndRegradesOnlyWhatChanged) {
    const fs::path checks = own_checks();
    const std::string good_checks = support::read_file(checks);
    for (const char* id : {"a", "b"})
        scratch_.write(fmt::format("in/{}/coalescing.cu", id), fmt::format("// {}\n", id));
    const std::string command = "warpschool grade in --exercises coalescing --out out --jobs 1";

    scratch_.write(checks, "#error broken checks\n");
    support::Outcome outcome = shell(command);
    EXPECT_EQ(outcome.code, 3) << outcome.out;
    EXPECT_THAT(grades(), testing::Contains("a,a,grader-error,,10"));

    scratch_.write(checks, good_checks);
    shell("rm -r out/state/verdicts; " + command +
          " & until compgen -G 'out/state/verdicts/*.json'; "
          "do kill -0 $! || break; sleep 0.02; done; kill -9 $!; wait");
    const std::string kept = shell("ls out/state/verdicts | wc -l").out;
    scratch_.write("in/late/coalescing.cu", bias_answer("y", "x"));
    outcome = shell(command);
    EXPECT_EQ(outcome.code, 0) << outcome.out;
    EXPECT_NE(kept, "0\n");
    EXPECT_THAT(outcome.out, HasSubstr(fmt::format("Judged {} of 3", 3 - std::stoi(kept))));
    EXPECT_THAT(grades(), testing::Contains("late,late,graded,10,10"));

    fs::remove_all(scratch_.root() / "in/a");
    scratch_.write(checks, good_checks + "TEST(Right, IsNeverMet) { ADD_FAILURE(); }\n");
    EXPECT_EQ(shell(command + " --shard 0/2 && " + command + " --shard 1/2").code, 0);
    EXPECT_THAT(shell(command).out, HasSubstr("Judged 0 of 3"));
    EXPECT_THAT(grades(), testing::IsSupersetOf({"late,late,graded,0,10", "a,a,graded,0,10"}));
    EXPECT_TRUE(fs::exists(scratch_.root() / "out/feedback/a.html"));
    output_of(command + " --forget a");
    EXPECT_THAT(grades(), testing::SizeIs(3));
    EXPECT_FALSE(fs::exists(scratch_.root() / "out/feedback/a.html"));
}

TEST_F(GradeTest, RefusesWrongInputBeforeJudging) {
    scratch_.write("in/a/coalescing.cu", "");
    scratch_.write("newer/state/run.json", R"({"version": 2})");
    scratch_.write("cut/state/run.json", R"({"seed": 12)");
    scratch_.write("lost/state/verdicts/a.json", "");
    for (const auto& [words, complaint] : std::vector<std::pair<const char*, const char*>>{
             {"in --out out", "name the exercises"},
             {"in --exercises coalescing", "--out DIR"},
             {"in --exercises coalesing --out out", "Did you mean 'coalescing'?"},
             {"nowhere --exercises coalescing --out out", "there is no 'nowhere'"},
             {"course.toml --exercises coalescing --out out", "it is not an archive"},
             {"in --exercises coalescing --out in", "would mix the results"},
             {"in --exercises coalescing --out newer", "is in format 2"},
             {"in --exercises coalescing --out cut", "run.json is damaged"},
             {"in --exercises coalescing --out lost", "run.json is missing"},
             {"in --exercises coalescing --out out --only b", "--only 'b' fits no one"},
             {"in --exercises coalescing --out out --forget a", "is in this download too"},
             {"in --exercises coalescing --out out --encoding ABC", "'ABC' is not known"},
             {"in --exercises coalescing --out out --choose a=x.cu", "names no candidate"},
             {"in --exercises coalescing --out out --roster course.toml", "no row of"}}) {
        const support::Outcome outcome = shell(std::string("warpschool grade ") + words);
        EXPECT_EQ(outcome.code, 2) << words;
        EXPECT_THAT(outcome.out, HasSubstr(complaint));
    }
    EXPECT_THAT(shell("ls out out/state").out, Not(testing::ContainsRegex("grades|verdicts")));
    EXPECT_EQ(scratch_.read("cut/state/run.json"), R"({"seed": 12)");
}

}  // namespace
}  // namespace warpschool::classroom
