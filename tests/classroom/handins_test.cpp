#include <gmock/gmock.h>
#include <sys/stat.h>

#include "classroom/archives.hpp"
#include "classroom/handins/archive.hpp"
#include "classroom/taking_in.hpp"
#include "harness/errors.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace warpschool::classroom {
namespace {

namespace fs = std::filesystem;

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(HandinsTest, EveryMessYieldsTheCleanFileAndALog) {
    int count = 0;
    for (const char* name :
         {"vector_add-1.cu", "vector_add (1).cu", "Vector_Add.CU", "vector-add(2) - Copy.cu",
          "VectorAdd.cu.txt", "vector_add.cu.cu", "lab 1/src/vector_add.cu",
          "s17_vector_add_final.cu", "作业,1.cu", "vector_add.cpp"}) {
        write("name " + std::to_string(++count) + "/" + name, kWork);
    }
    write("utf16/vector_add.cu", support::encode_text({kWork, "UTF-16LE", true}));
    write("nested.zip",
          zipped({{"w/a.tar-1.gz", packed({{"./x/vector_add.cu", kWork}}, "a.tar.gz")}}));
    write("seven.7z", packed({{"vector_add.cu", kWork}}, "a.7z"));
    write("windows (1).ZIP", zipped({{"\xD7\xF7\xD2\xB5\\vector_add.cu", kWork}}));
    write("renamed/vector_add.cu", zipped({{"vector_add.cu", kWork}}));
    write("mac.zip", zipped({{"__MACOSX/vector_add.cu", kOtherWork},
                             {"._vector_add.cu", kOtherWork},
                             {"build/vector_add.cu", kOtherWork},
                             {"vector_add.cu", kWork}}));
    write("twins/vector_add.cu", kWork);
    write("twins/vector_add (1).cu", std::string("\uFEFF") + kWork + "\r\n");
    const auto students = take_all();
    EXPECT_EQ(students.size(), count + 7);
    for (const auto& [id, student] : students) {
        EXPECT_THAT(answer_of(student), testing::StartsWith(kWork)) << id;
        EXPECT_FALSE(student.repairs.empty()) << id;
    }
    EXPECT_THAT(students.at("windows").answers[0].candidates,
                ElementsAre("windows (1).ZIP/作业/vector_add.cu"));
}

TEST_F(HandinsTest, NeverGuesses) {
    write("two/vector_add.cu", kWork);
    write("two/vector_add-1.cu", kOtherWork);
    write("final/vector_add.cu", kWork);
    write("final/vector_add_final.cu", kOtherWork);
    write("doubled.zip", zipped({{"vector_add.cu", kWork}, {"vector_add.cu", kOtherWork}}));
    write("report/report.pdf", "%PDF");
    write("report/main.cu", "void vector_add(int);\nint main() { vector_add(1); }\n");
    write("other/grid_stride.cu", kWork);
    fs::create_directory(folder_ / "empty");
    auto students = take_all();
    for (const char* id : {"two", "final", "doubled"})
        EXPECT_EQ(students.at(id).status(), GradeStatus::Ambiguous) << id;
    for (const char* id : {"report", "other"})
        EXPECT_EQ(students.at(id).status(), GradeStatus::Held) << id;
    EXPECT_EQ(students.at("empty").status(), GradeStatus::Missing);

    terms_.choices = {"vector_add-1.cu", "doubled.zip/vector_add.cu #2"};
    students = take_all();
    EXPECT_EQ(answer_of(students.at("two")), kOtherWork);
    EXPECT_EQ(answer_of(students.at("doubled")), kOtherWork);
}

TEST_F(HandinsTest, InACopyOfTheCourseOnlyTheStudentsWorkCounts) {
    const course::Exercise& exercise = grading_.settings.exercises[0].exercise;
    const std::string starter = exercise.starter.lexically_relative(scratch_.root());
    for (const std::string student : {"worked/", "idle/", "edited-starter/"}) {
        write(student + "course.toml", "");
        write(student + starter, support::read_file(exercise.starter));
        write(student + "solutions/01-a/03-vector-add/vector_add.cu", kOtherWork);
        write(student + "tests/chapters/01-a/03-vector-add/right/other.cu", kOtherWork);
    }
    write("worked/answers/vector_add.cu", kWork);
    write("worked/.warpschool/copies/vector_add.cu", kOtherWork);
    write("edited-starter/answers/vector_add.cu", support::read_file(exercise.starter));
    write("edited-starter/" + starter, kWork);
    const auto students = take_all();
    EXPECT_EQ(answer_of(students.at("worked")), kWork);
    EXPECT_EQ(answer_of(students.at("edited-starter")), kWork);
    EXPECT_EQ(students.at("idle").status(), GradeStatus::Held);
}

TEST_F(HandinsTest, StartersThatDifferInCommentsAreNothingToChooseBetween) {
    const std::string starter = support::read_file(grading_.settings.exercises[0].exercise.starter);
    write("a/vector_add.cu", "// My name\n" + starter);
    write("a/build/vector_add.cu", starter);
    const AnswerGrade answer = take_all().at("a").answers[0];
    EXPECT_EQ(answer.status, GradeStatus::Graded);
    EXPECT_TRUE(answer.is_untouched);
}

TEST_F(HandinsTest, AnotherNumberOfDevicesNeedsAnotherVerdict) {
    write("a/vector_add.cu", kWork);
    const auto answer = [this] { return take_all().at("a").answers[0]; };
    const std::string on_one = answer().key;
    grading_.settings.exercises[0].exercise.devices = 2;
    const std::string on_two = answer().key;
    EXPECT_NE(on_two, on_one);
    grading_.options.devices = 2;
    EXPECT_EQ(answer().key, on_two);
    grading_.options.devices = 3;
    EXPECT_NE(answer().key, on_two);
    EXPECT_THAT(answer().judged_with, testing::EndsWith(" --devices 3"));
}

TEST_F(HandinsTest, BringsTheStudentsOwnHeaders) {
    write("a/src/vector_add.cu", "#include \"..\\inc\\Util.cuh\"\n#include \"../../b/secret.h\"\n");
    write("a/inc/util-1.cuh", "#include \"more.h\"\r\n");
    write("a/inc/more.h", "int n;\n");
    write("b/secret.h", "");
    const fs::path copy = take_all().at("a").answers[0].copy;
    EXPECT_EQ(support::read_file(copy), "#include \"Util.cuh\"\n#include \"../../b/secret.h\"\n");
    EXPECT_EQ(support::read_file(copy.parent_path() / "Util.cuh"), "#include \"more.h\"\n");
    EXPECT_EQ(support::read_file(copy.parent_path() / "more.h"), "int n;\n");
    EXPECT_FALSE(fs::exists(copy.parent_path() / "secret.h"));
}

TEST_F(HandinsTest, ReadsThePlatformsNames) {
    const support::Utf8Locale locale;
    write("canvas.zip",
          zipped({{"w/testann_11_901_vector_add-1.cu", kWork},
                  {"w/测试_LATE_12_902_lab_2_3.zip", zipped({{"vector_add.cu", kWork}})},
                  {"w/test_cy_13_text.html", "<p>"},
                  {"w/LATE_anon_x7Kp_904_vector_add.cu", kWork},
                  {"w/notes.txt", ""}}));
    auto students = take_all(folder_ / "canvas.zip");
    EXPECT_EQ(students.size(), 4);
    EXPECT_EQ(students.at("11").late, "");
    EXPECT_EQ(students.at("12").name, "测试");
    EXPECT_EQ(students.at("13").status(), GradeStatus::Held);
    for (const char* id : {"12", "x7Kp"}) {
        EXPECT_NE(students.at(id).late, "");
        EXPECT_EQ(answer_of(students.at(id)), kWork);
    }
    EXPECT_THAT(download(folder_ / "canvas.zip").strays, ElementsAre("notes.txt"));

    write("moodle.zip", zipped({{"Tëst Ann_21_assignsubmission_file/vector_add.cu", kWork},
                                {"Tëst Ann_21_assignsubmission_onlinetext/onlinetext.html", ""},
                                {"Test_Bo_22_assignsubmission_file_/x/vector_add.cu", kWork},
                                {"Test Cy_23_assignsubmission_file_vector_add.cu", kWork}}));
    students = take_all(folder_ / "moodle.zip");
    EXPECT_EQ(students.size(), 3);
    EXPECT_EQ(students.at("21").name, "Tëst Ann");
    for (const char* id : {"21", "22", "23"}) EXPECT_EQ(answer_of(students.at(id)), kWork);

    write("class.zip",
          zipped({{"class/a_2027_03_lab.cu", kWork}, {"class/b_2027_03_lab.cu", kWork}}));
    EXPECT_TRUE(take_all(folder_ / "class.zip").contains("b_2027_03_lab"));

    write("cut.zip", support::read_file(folder_ / "moodle.zip").substr(0, 100));
    EXPECT_THAT(harness::message_of<support::UsageError>([&] { download(folder_ / "cut.zip"); }),
                HasSubstr("cut.zip cannot be used: it is damaged"));
}

TEST_F(HandinsTest, FindsADownloadThatLiesBesideTheResults) {
    write("canvas.zip",
          zipped({{"ann_11_901_vector_add.cu", kWork}, {"bo_12_902_vector_add.cu", kOtherWork}}));
    grading_.out = folder_ / "results";
    const auto students = take_all();
    ASSERT_EQ(students.size(), 2);
    EXPECT_EQ(answer_of(students.at("11")), kWork);
    EXPECT_EQ(answer_of(students.at("12")), kOtherWork);
}

TEST_F(HandinsTest, RejectsWhatIsHostileAndGoesOn) {
    const std::string solution = grading_.settings.exercises[0].exercise.solution;
    write("escape.zip", zipped({{"../../vector_add.cu", kWork}, {"/tmp/vector_add.cu", kWork}}));
    write("link.tar", packed({{"vector_add.cu", solution, true}}, "a.tar"));
    fs::create_directory(folder_ / "disk-link");
    fs::create_symlink(solution, folder_ / "disk-link/vector_add.cu");
    fs::create_directory(folder_ / "pipe");
    mkfifo((folder_ / "pipe/vector_add.cu").c_str(), 0600);
    write("large.zip", zipped({{"vector_add.cu", std::string(kLargestSource + 1, ' ')}}));
    write("broken.zip", "no zip");
    std::string deep = zipped({{"vector_add.cu", kWork}});
    for (int depth = 1; depth < kDeepestArchive; ++depth) deep = zipped({{"a.zip", deep}});
    write("deep-enough.zip", deep);
    write("deep.zip", zipped({{"a.zip", deep}}));

    const auto students = take_all();
    for (const auto& [id, reason] :
         std::map<std::string, std::string>{{"escape", "its path leads out of the archive"},
                                            {"link", "it is a link"},
                                            {"disk-link", "it is a link"},
                                            {"pipe", "it is not a plain file"},
                                            {"large", "larger than the limit of 1 MiB"},
                                            {"broken", "it is not an archive"},
                                            {"deep", "more than 5 archives deep"}}) {
        EXPECT_THAT(answer_of(students.at(id)),
                    testing::AllOf(HasSubstr("held: "), HasSubstr(reason)));
    }
    EXPECT_EQ(answer_of(students.at("deep-enough")), kWork);
}

TEST_F(HandinsTest, LimitsOfSizeAndCountHoldAcrossArchives) {
    const std::string megabyte(1U << 20U, 'x');
    write("inner.zip", zipped({{"a.zip", megabyte}}));
    write("skipped.tgz", packed({{"a.bin", megabyte}, {"b.bin", megabyte}}, "a.tgz"));
    write("many.zip", zipped({{"a", ""}, {"b", ""}, {"c", ""}, {"d", ""}}));
    const auto problems = [&](const std::vector<std::string>& names) {
        const support::TemporaryFolder scratch;
        Unpacker unpacker(scratch.path(), {.bytes = 1U << 20U, .entries = 3}, grading_.opening());
        std::string all;
        for (const std::string& name : names) all += unpacker.unpack(folder_ / name, name).problem;
        return all;
    };
    EXPECT_EQ(problems({"inner.zip"}), "");
    EXPECT_THAT(problems({"inner.zip", "inner.zip"}), HasSubstr("more than the limit of 1 MiB"));
    EXPECT_THAT(problems({"skipped.tgz"}), HasSubstr("more than the limit of 1 MiB"));
    EXPECT_THAT(problems({"many.zip"}), HasSubstr("the limit of 3 files"));
}

TEST_F(HandinsTest, LooksFurtherOnlyWhenThereIsNoWorkNearby) {
    const std::string starter = support::read_file(grading_.settings.exercises[0].exercise.starter);
    const auto notebook = [](const std::string& cell) {
        return R"({"cells": [{"cell_type": "code", "source": ")" +
               support::replace_all(cell, "\n", "\\n") + "\"}]}";
    };
    write("built/build/vector_add.cu", kWork);
    write("built/build/CMakeFiles/vector_add.cu", kOtherWork);
    write("built/vector_add.cu", "// My name\n" + starter);
    write("notebook.ipynb", notebook(std::string("%%writefile vector_add.cu\n") + kWork));
    write("magic.zip", zipped({{"lab.ipynb", notebook(std::string("%%cuda\n") + kWork)}}));
    write("pasted/answer.txt", kWork);
    write("A_21_assignsubmission_onlinetext/onlinetext.html",
          std::string("<p>Hello</p><pre>") + kWork + "</pre>");
    write("header/vector_add.cu", starter);
    write("header/final.cuh", kWork);
    write("blank/vector_add.cu", "\n");
    write("blank/build/vector_add.cu", kWork);
    write("near/vector_add.cu", kWork);
    write("near/old.ipynb", notebook(kOtherWork));
    const auto students = take_all();
    EXPECT_EQ(students.size(), 8);
    for (const auto& [id, student] : students) {
        EXPECT_EQ(answer_of(student), kWork) << id;
        EXPECT_EQ(student.answers[0].doubt.empty(),
                  id != "21" && id != "magic" && id != "notebook" && id != "pasted")
            << id;
    }
}

TEST_F(HandinsTest, ASkippedExerciseIsAZeroOnlyIfNothingCouldBeItsAnswer) {
    grading_.settings = course::default_settings(course::Course::load(scratch_.root()),
                                                 {"vector-add", "grid-stride"});
    for (const std::string id : {"skipped/", "stray/", "printed/", "broken/"})
        write(id + "vector_add.cu", kWork);
    write("starter/grid_stride.cu",
          support::read_file(grading_.settings.exercises[1].exercise.starter));
    write("starter/lab.ipynb", "{");
    write("idle/grid_stride.cu", support::read_file(folder_ / "starter/grid_stride.cu"));
    write("idle/answer.docx", "");
    write("skipped/report.pdf", "");
    write("stray/second.cu", "void my_saxpy() {}");
    write("printed/Grid Stride.docx", "");
    write("broken/more.zip", "no zip");
    for (const auto& [id, student] : take_all())
        EXPECT_EQ(student.answers[1].status,
                  id == "skipped" ? GradeStatus::Missing : GradeStatus::Held)
            << id;
}

}  // namespace
}  // namespace warpschool::classroom
