#include <nlohmann/json.hpp>

#include "classroom/archives.hpp"
#include "classroom/grade_command.hpp"

namespace warpschool::classroom {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Starts from all that the first release stored: progress, a private exercise with a hidden
/// check, an assignment, and the results of grading it. Those files must never be changed.
class TermTest : public GradeCommand {
protected:
    static constexpr const char* kRight =
        "tests/chapters/20-homework/01-twice/right/grid_stride.cu";
    static constexpr const char* kStrided = "tests/chapters/20-homework/01-twice/wrong/strided.cu";

    TermTest() {
        using std::filesystem::copy_options;
        std::filesystem::copy(harness::source_path("tests/released/e2bda06"), scratch_.root(),
                              copy_options::recursive | copy_options::overwrite_existing);
    }

    void append(const std::string& file, const std::string& text) const {
        scratch_.write(file, scratch_.read(file) + text);
    }

    /// The names in a zip, one a line, and then what the files hold.
    std::string unzipped(const std::string& zip) const {
        return output_of(
            "python3 -c 'import sys, zipfile; z = zipfile.ZipFile(sys.argv[1]); "
            "print(*z.namelist(), *(z.read(n).decode() for n in z.namelist()), sep=\"\\n\")' " +
            zip);
    }
};

TEST_F(TermTest, OpensWhatTheFirstReleaseStored) {
    EXPECT_THAT(output_of("warpschool list"), HasSubstr("1 of 1"));
    EXPECT_THAT(output_of("warpschool hint twice"), HasSubstr("Its index counts all the threads"));
    EXPECT_THAT(output_of("warpschool check twice"), HasSubstr("10 of 10 points"));

    const std::string verdict = scratch_.read("results/feedback/2.html");
    const std::string picture = verdict.substr(verdict.find("<figure"), 500);
    scratch_.write("more/d_4_94_twice.cu", scratch_.read(kRight) + "// Late.\n");
    scratch_.write("sheet.csv", "ID,Lab 1 (9)\n1,19\n2,14.00\n3,0.00\n4,0.00\n");
    const std::string command = " --settings lab.toml --gradebook sheet.csv --out results";
    EXPECT_THAT(output_of("warpschool grade more" + command, 1),
                AllOf(HasSubstr("The seed is 204165796."), HasSubstr("Judged 1 of 3")));
    EXPECT_THAT(grades("results"), testing::IsSupersetOf({"1,a,graded,20,20", "2,b,graded,14,20",
                                                          "3,c,held,,20", "4,d,graded,20,20"}));
    EXPECT_EQ(scratch_.read("results/gradebook.csv"), "ID,Lab 1 (9)\n1,19\n2,14\n3,\n4,20\n");
    EXPECT_THAT(scratch_.read("results/feedback/2.html"),
                AllOf(HasSubstr(picture), HasSubstr("Canvas marks it as late"),
                      Not(HasSubstr("/graded/"))));

    const std::vector<std::string> before = grades("results");
    EXPECT_THAT(output_of("warpschool grade handins" + command, 1), HasSubstr("Judged 2 of 3"));
    EXPECT_EQ(grades("results"), before);
}

TEST_F(TermTest, HandsOutGradesAdjustsRegradesAndReturnsThroughMoodle) {
    append("lab.toml", "\n[late]\npercent_per_day = 10\n\n[students.3]\ncomment = 'A secret'\n");
    output_of("warpschool handout ../handout --settings lab.toml");
    EXPECT_EQ(output_of("grep -rlE 'A secret|ScalesALongArray' ../handout; true"), "");
    const std::string starter = scratch_.read("../handout/chapters/20-homework/01-twice/twice.cu");
    const std::string short_only =
        support::replace_all(scratch_.read(kRight), "factor, n);", "factor, n < 20000 ? n : 0);");
    scratch_.write(
        "moodle.zip",
        zipped({{"Student One_1_assignsubmission_file/twice.cu", scratch_.read(kRight)},
                {"Student Two_2_assignsubmission_file/twice.cu", short_only},
                {"Student Three_3_assignsubmission_file/twice.cu", "// By me\n" + starter},
                {"Student Four_4_assignsubmission_file/twice.cu", scratch_.read(kStrided)},
                {"Student Five_5_assignsubmission_file/twice.cu",
                 "#include <warpschool/device_buffer.hpp>\nwarpschool::DeviceBuffer<void> "
                 "none(1);\n"}}));
    scratch_.write(
        "sheet.csv",
        "Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments\n"
        "Participant 1,Student One,Submitted - 1 day 1 hour late,,100,\n"
        "Participant 2,Student Two,Submitted,,100,\nParticipant 3,Student Three,Submitted,,100,\n"
        "Participant 4,Student Four,Submitted,,100,\nParticipant 5,Student Five,Submitted,,100,\n"
        "Participant 6,Student Six,No submission,,100,\n");
    const std::string options = " --settings lab.toml --gradebook sheet.csv --out out";
    EXPECT_THAT(output_of("warpschool grade moodle.zip" + options),
                HasSubstr("Student Three (3): twice.cu is the starter, unchanged"));
    EXPECT_THAT(grades(),
                ElementsAre(testing::_, "1,Student One,graded,16,20", "2,Student Two,graded,0,20",
                            "3,Student Three,graded,0,20", "4,Student Four,graded,14,20",
                            "5,Student Five,graded,0,20", "6,Student Six,missing,0,20"));
    EXPECT_THAT(scratch_.read("out/feedback/2.html"),
                AllOf(HasSubstr("failed a hidden check"), Not(HasSubstr("To repeat")),
                      Not(HasSubstr("same inputs"))));
    const std::string returned = unzipped("out/moodle_feedback.zip");
    EXPECT_THAT(returned,
                AllOf(testing::StartsWith("Student One_1_assignsubmission_file_/feedback.html\n"),
                      HasSubstr("device_buffer.hpp(")));
    for (const std::filesystem::path& folder :
         {scratch_.root().parent_path(), harness::source_path("common").parent_path()})
        EXPECT_THAT(returned, Not(HasSubstr(folder.string())));

    // The sheet is uploaded, one mark is changed by hand, and one student hands in again.
    scratch_.write("sheet.csv",
                   support::replace_all(scratch_.read("out/gradebook.csv"), ",70,", ",75,"));
    append("lab.toml", "\n[students.1]\nadjust = 2\ncomment = 'Well <b>argued</b>.'\n");
    append("out/gradebook.csv", "A note of mine\n");
    append("out/feedback/5.html", "A note of mine\n");
    scratch_.write("again/Student Two_2_assignsubmission_file/twice.cu", scratch_.read(kRight));
    EXPECT_THAT(
        output_of("warpschool grade again" + options),
        AllOf(HasSubstr("Student Four (4): The sheet keeps 75."), HasSubstr("--overwrite")));
    const std::string sheet = scratch_.read("out/gradebook.csv");
    for (const char* cells :
         {"late,90,100,", "Well &lt;b>argued", "Two,Submitted,100,100,\"Score: 20 of 20.", ",75,"})
        EXPECT_THAT(sheet, HasSubstr(cells));
    EXPECT_THAT(scratch_.read("out/feedback/1.html"), HasSubstr("Well &lt;b&gt;argued"));
    for (const char* file : {"out/edited/gradebook.1.csv", "out/feedback/5.html"})
        EXPECT_THAT(scratch_.read(file), HasSubstr("A note of mine"));

    const std::vector<std::string> before = grades();
    output_of(
        "mv out moved && warpschool grade again/* --settings lab.toml --out moved && mv moved out");
    EXPECT_EQ(grades(), before);
    output_of("warpschool grade moodle.zip --only 4 --overwrite 4" + options);
    EXPECT_EQ(grades(), before);
    EXPECT_THAT(scratch_.read("out/gradebook.csv"), HasSubstr("Four,Submitted,70,"));

    // Neither the old download nor a newer sheet changes what was not asked for.
    EXPECT_THAT(output_of("warpschool grade moodle.zip" + options),
                HasSubstr("an older hand-in of 2"));
    EXPECT_EQ(grades(), before);
    scratch_.write("sheet.csv",
                   support::replace_all(sheet, "Four,Submitted", "Four,Submitted - 3 days late"));
    EXPECT_THAT(output_of("warpschool grade again" + options),
                HasSubstr("whose earlier hand-in and score stay"));
    EXPECT_EQ(grades(), before);

    EXPECT_THAT(output_of("sed 's/Lab 1/Lab 2/' lab.toml >next.toml && warpschool grade again "
                          "--settings next.toml --out out",
                          2),
                HasSubstr("holds the grades of another assignment, \"Lab 1\""));
    scratch_.borrow("vector-add");
    EXPECT_THAT(output_of("warpschool grade moodle.zip --exercises vector-add --out out", 2),
                HasSubstr("holds the grades of another assignment (twice)"));
}

TEST_F(TermTest, ReturnsAGroupsFeedbackThroughCanvasWithNothingOfOneMember) {
    scratch_.write("canvas/pair_1_91_twice.cu", scratch_.read(kRight));
    append("lab.toml",
           "\n[groups]\nPair = [1, 2]\n\n[students.1]\nadjust = -5\ncomment = 'A secret'\n");
    output_of("warpschool grade canvas --settings lab.toml --gradebook sheet.csv --out out");
    EXPECT_EQ(scratch_.read("out/gradebook.csv"), "ID,Lab 1 (9)\n1,15\n2,20\n3,0\n4,0\n");
    EXPECT_THAT(unzipped("out/canvas_feedback.zip"),
                AllOf(testing::StartsWith("pair_1_91_twice.cu\nFeedback: Lab 1"),
                      HasSubstr("Pair: 20 of 20"), Not(HasSubstr("A secret"))));
    EXPECT_EQ(nlohmann::json::parse(scratch_.read("out/grades.json"))["similarity"].size(), 0);

    scratch_.write("mended/1/twice.cu", scratch_.read(kStrided));
    append("lab.toml", "\n[late]\npercent = 50\n");
    output_of("warpschool grade mended --settings lab.toml --gradebook sheet.csv --out out");
    EXPECT_EQ(scratch_.read("out/gradebook.csv"), "ID,Lab 1 (9)\n1,9\n2,14\n3,0\n4,0\n");
}

TEST_F(TermTest, AnUntouchedStarterEarnsNothingThoughItIsRightAndSafe) {
    const std::string strided = scratch_.read(kStrided);
    scratch_.write("chapters/20-homework/01-twice/twice.cu", strided);
    scratch_.write("in/idle/twice.cu", "// My name\r\n" + strided);
    scratch_.write("in/tried/twice.cu", support::replace_all(strided, "256>>>", "256, 0>>>"));
    scratch_.write("in/old/chapters/20-homework/01-twice/twice.cu",
                   scratch_.read("in/tried/twice.cu"));
    output_of("warpschool grade in --settings lab.toml --out out", 1);
    EXPECT_THAT(grades(), ElementsAre(testing::_, "idle,idle,graded,0,20", "old,old,held,,20",
                                      "tried,tried,graded,14,20"));
    EXPECT_THAT(
        output_of("cp lab.toml handout.toml && warpschool check twice --file in/idle/twice.cu", 1),
        HasSubstr("0 of 20 points"));
}

TEST_F(TermTest, DamagedResultsGiveNobodyAZero) {
    scratch_.write("one/c_3_95_twice.cu", scratch_.read(kRight));
    const std::string command =
        "warpschool grade one --settings lab.toml --gradebook sheet.csv --out results";
    output_of(command);
    EXPECT_THAT(
        output_of("rm results/state/verdicts/* && truncate -s 99 results/graded/*/* && " + command,
                  3),
        HasSubstr("The kept copy of the answer is damaged"));
    EXPECT_EQ(scratch_.read("results/gradebook.csv"), "ID,Lab 1 (9)\n1,\n2,\n3,20\n4,0\n");
    EXPECT_THAT(output_of("rm results/state/handins/* && " + command, 2),
                HasSubstr("it has lost the hand-in of"));
}

TEST_F(TermTest, TheDatesOfACopyCostNobodyAnything) {
    append("lab.toml", "\n[late]\npercent = 50\n");
    for (const std::string id : {"a", "b", "c"})
        scratch_.write("in/" + id + "/twice.cu", scratch_.read(kRight));
    EXPECT_THAT(output_of("touch -d 2026-11-04 in/c/twice.cu && warpschool grade in --settings "
                          "lab.toml --out out"),
                HasSubstr("look like those of a copy"));
    EXPECT_THAT(grades(), ElementsAre(testing::_, "a,a,graded,20,20", "b,b,graded,20,20",
                                      "c,c,graded,10,20"));
    for (const auto& [answer, row] :
         {std::pair(kStrided, "a,a,graded,14,20"), {kRight, "a,a,graded,20,20"}}) {
        scratch_.write("in/a/twice.cu", scratch_.read(answer));
        output_of(
            "touch -d 2026-11-01 in/a/twice.cu && warpschool grade in --settings lab.toml --out "
            "out");
        EXPECT_THAT(grades(), testing::Contains(row));
    }
}

}  // namespace
}  // namespace warpschool::classroom
