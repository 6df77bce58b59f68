#include "classroom/sheets/gradebook.hpp"

#include <gmock/gmock.h>

#include <random>

#include "harness/errors.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

using support::replace_all;

/// In the sheets, {a} stands for Ann's cell, {b} for Bo's and {n} for that of someone absent.
class GradebookTest : public testing::Test {
protected:
    GradebookTest() {
        settings_.title = "Lab 1";
        settings_.exercises.resize(1);
        settings_.exercises[0].exercise.points = 10;
    }

    void use(Platform platform, const char* ann, const char* bo) {
        handins_ = {{ann, "Ann Tëst", platform}, {bo, "Bo Probe", platform}};
    }

    Gradebook opened(const std::string& bytes, const std::string& column = "") const {
        const support::TemporaryFolder folder;
        support::write_file(folder.path() / "sheet.csv", bytes);
        return {read_sheet(folder.path() / "sheet.csv", handins_, encoding_), settings_, column,
                marks_};
    }

    static StudentGrade scoring(std::optional<double> score) {
        return {.id = "", .name = "", .answers = {{.exercise = "", .score = score}}};
    }

    std::string filled(const std::string& bytes, const std::string& column = "") const {
        Gradebook book = opened(bytes, column);
        for (const RosterRow& row : book.sheet().roster.students)
            book.enter(row, scoring(!row.handin ? 0 : *row.handin == 0 ? 7.5 : 10));
        return book.bytes();
    }

    /// One run on a sheet of one student. @return What their cell then holds.
    std::string regraded(const std::string& cell, std::optional<double> score,
                         bool overwrite = false) {
        const std::string start = "ID,Lab 1 (6)\n11,";
        Gradebook book = opened(start + cell);
        kept_ = book.enter(book.sheet().roster.students.at(0), scoring(score), overwrite);
        marks_ = book.marks();
        return book.bytes().substr(start.size());
    }

    void expect_filled(const std::string& sheet, const char* ann, const char* bo,
                       const support::Decoded& form = {}) const {
        const auto with = [&](const char* a, const char* b, const char* n) {
            const std::string text =
                replace_all(replace_all(replace_all(sheet, "{a}", a), "{b}", b), "{n}", n);
            return support::encode_text({text, form.encoding, form.marked});
        };
        EXPECT_EQ(filled(with("", "", "")), with(ann, bo, "0"));
    }

    std::string complaint_about(const std::string& bytes) const {
        return harness::message_of<support::UsageError>([&] { filled(bytes); });
    }

    course::Settings settings_;
    std::vector<Handin> handins_;
    std::string encoding_;
    MarkLedger marks_;
    std::string kept_;
};

constexpr const char* kCanvasSheet =
    "Student,ID,SIS User ID,Section,Quiz (5),Lab 1 (6),Final Score\n"
    ",,,,,Manual Posting,\n"
    "    Points Possible,,,,5.00,20.00,(read only)\n"
    "\"Tëst, Ann\",11,12,\"A \"\"x\"\"\",=1+1,{a},\n"
    "\"Probe, Bo\",12,007,A,4.00,{b},80\n"
    "\"Absent, Cy\",13,11,A,,{n},\n"
    "\"Excused, Di\",14,,A,,EX,\n"
    "\"Student, Test\",99,,A,,,";

TEST_F(GradebookTest, FillsCanvasSheetAsSpreadsheetsSaveIt) {
    use(Platform::Canvas, "11", "12");
    const std::string sheet = kCanvasSheet;
    for (const char* encoding : {"UTF-8", "UTF-16LE", "UTF-16BE"})
        expect_filled(sheet, "15", "20", {"", encoding, true});
    expect_filled(sheet, "15", "20", {"", support::kWestern});
    for (const char* line_end : {"\r\n", "\r", "\n\n", "\n,,,,,,\n"})
        expect_filled(replace_all(sheet, "\n", line_end), "15", "20");
    for (const char* separator : {";", "\t", "|"})
        expect_filled(replace_all(sheet, ",", separator).substr(0, sheet.rfind('\n')), "15", "20");
    expect_filled("sep=,\nGrades of test course\nName:,Test\n\n" + sheet + "\n\nExported today\n",
                  "15", "20");
    expect_filled(replace_all(sheet, "Points Possible", "Puntos posibles"), "15", "20");
    expect_filled(replace_all(sheet, "(6)", "（6）"), "15", "20");
    expect_filled("Lab 1 (6),ID,Student\n20,,Points Possible\n{a},11,A\n{b},12,B\n{n},13,\n", "15",
                  "20");
    expect_filled(replace_all(sheet, "\",11,", "\",11.0,"), "15", "20");
}

TEST_F(GradebookTest, TellsThreeDecimalsFromThousandsByTheSheetsMark) {
    use(Platform::Canvas, "11", "12");
    expect_filled(replace_all(kCanvasSheet, "20.00", "20.000"), "15", "20");
    expect_filled(replace_all(kCanvasSheet, "20.00", "\"1,000\""), "750", "1000");
}

TEST_F(GradebookTest, FillsMoodleWorksheetInAnyLanguage) {
    use(Platform::Moodle, "21", "22");
    expect_filled(
        "Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Feedback comments\"\n"
        "\"Participant 21\",\"Ann Tëst\",Submitted,{a},10.00,\"two\nlines\"\n"
        "\"Participant 22\",\"Bo Probe\",Submitted,{b},10.00,\n"
        "\"Participant 23\",\"Bo Probe\",None,{n},10.00,\n",
        "7.5", "10");
    expect_filled(
        "ID;Vollständiger Name;Status;Bewertung;Bestwertung\n"
        "Teilnehmer/in21;Tëst, Ann;;{a};5,00\nTeilnehmer/in22;Probe, Bo;;{b};5,00\n",
        "3,75", "5", {"", support::kWestern});
    expect_filled(
        "标识符,全名,状态,成绩,最高分\n参与者21,测试甲,,{a},100.00\n参与者22,测试乙,,{b},100.00\n"
        "参与者23,测试丙,,{n},100.00\n",
        "75", "100", {"", "GBK"});
    expect_filled(
        "Kurssi\nTunniste,Koko nimi,Arvosana,Enintään\nOsallistuja 20,C,{n},\"10,00\"\n"
        "Osallistuja 21,A,{a},\"10,00\"\nOsallistuja 22,B,{b},\"10,00\"\n",
        "\"7,5\"", "10");
}

TEST_F(GradebookTest, AddsAColumnToARoster) {
    use(Platform::None, "0042", "bo");
    EXPECT_EQ(filled("id,name,email\n42,A\n7,B,BO@example.org\n8,C,\n"),
              "id,name,email,Lab 1\n42,A,,7.5\n7,B,BO@example.org,10\n8,C,,0\n");
    EXPECT_EQ(filled("Last name;First name\nTest;Ann\nProbe;Bo\nAbsent;Cy\n", "Marks"),
              "Last name;First name;Marks\nTest;Ann;7,5\nProbe;Bo;10\nAbsent;Cy;0\n");
    EXPECT_EQ(filled("bo,B\x1b[2J\n"), "bo,B\\x1b[2J,10\n");
    EXPECT_EQ(filled("cy\nbo\n"), "cy,0\nbo,10\n");
    EXPECT_EQ(filled("8,Cy Absent\n42,Ann\n"), "8,Cy Absent,0\n42,Ann,7.5\n");
}

TEST_F(GradebookTest, RefusesToGuess) {
    use(Platform::Canvas, "11", "12");
    settings_.title = "";
    EXPECT_THAT(complaint_about(kCanvasSheet),
                testing::HasSubstr("several columns of grades: \"Quiz (5)\", \"Lab 1 (6)\""));
    EXPECT_THAT(filled(kCanvasSheet, "quiz"), testing::HasSubstr("A,0,{n},"));
    EXPECT_EQ(filled("name\nBo Probe\nBo Probe\n"), "name,score\nBo Probe,0\nBo Probe,0\n");
    EXPECT_THAT(complaint_about("ID,Grade,Maximum Grade\n11,,#REF!\n"),
                testing::HasSubstr("the maximum '#REF!'"));
    for (const char* empty : {"", "\uFEFF\r\n", ",,\n", "Student,ID,Lab 1 (6)\n"})
        EXPECT_THAT(complaint_about(empty), testing::HasSubstr("sheet.csv is empty"));
    for (const char* rounded :
         {"学号,姓名\n2.02611E+11,A\n", "ID;Name\n2,02611E+11;Bo Probe\n", "2.02611E+11\n"})
        EXPECT_THAT(complaint_about(rounded),
                    testing::HasSubstr("a spreadsheet has rounded the ids"));
    EXPECT_THAT(opened("ID,SIS User ID\n11,2.02611E+11\n").sheet().notes,
                testing::ElementsAre(testing::HasSubstr("rounded the ids in column 2")));
    encoding_ = "GBK";
    EXPECT_THAT(complaint_about("ID\n11\xFF"), testing::HasSubstr("neither Unicode nor GBK"));
    EXPECT_THAT(complaint_about("PK\3\4"), testing::HasSubstr("Save the sheet as CSV"));
}

TEST_F(GradebookTest, LeavesAnotherAssignmentsColumnAlone) {
    use(Platform::Canvas, "11", "12");
    EXPECT_EQ(filled("ID,Lab 2 (5)\n11,\n"), "ID,Lab 2 (5),Lab 1\n11,,7.5\n");
    EXPECT_EQ(filled("ID,Lab 1.2 (5)\n11,\n"), "ID,Lab 1.2 (5),Lab 1\n11,,7.5\n");
    EXPECT_EQ(filled("ID,Quiz (4),Lab 1: Warps (5)\n11,,\n"),
              "ID,Quiz (4),Lab 1: Warps (5)\n11,,7.5\n");
    EXPECT_THAT(opened("ID,Lab 2 (5)\n11,\n").sheet().notes,
                testing::ElementsAre(testing::HasSubstr("--column \"Lab 2 (5)\"")));
    settings_.title = "";
    EXPECT_EQ(filled("ID,Lab 2 (5)\n11,\n12,3\n"), "ID,Lab 2 (5),score\n11,,7.5\n12,3,10\n");
    EXPECT_EQ(regraded("", 4), "4");
    EXPECT_EQ(regraded("4.00", 6), "6");
}

TEST_F(GradebookTest, ReplacesOnlyItsOwnMarks) {
    use(Platform::Canvas, "11", "12");
    for (const char* mark : {"0", "9.00", "A-"}) {
        EXPECT_EQ(regraded(mark, 10), mark);
        EXPECT_EQ(kept_, mark);
    }
    EXPECT_EQ(regraded("10.00", 10), "10.00");
    EXPECT_EQ(kept_, "");
    EXPECT_EQ(regraded("10.00", 5), "10.00") << "It agreed with us, but was never ours.";
    EXPECT_EQ(regraded("9", 5, true), "5");
    EXPECT_EQ(regraded("5.00", 8), "8");
    EXPECT_EQ(regraded("5.00", 7), "7") << "The 8 was never uploaded.";
    EXPECT_EQ(regraded("7.00", std::nullopt), "7.00");
    EXPECT_EQ(regraded("5.00", 7), "5.00") << "Somebody typed our old mark again.";
    EXPECT_EQ(regraded("", 0), "0");
    EXPECT_EQ(regraded("0.00", std::nullopt), "");
    EXPECT_EQ(regraded("EX", 3, true), "EX");
}

TEST_F(GradebookTest, InAnyOrderOfEventsATypedMarkStaysAndOursFollowsTheScore) {
    use(Platform::Canvas, "11", "12");
    std::mt19937 random(12);
    std::string platform;
    bool typed = false;
    for (int step = 0; step < 300; ++step) {
        if (random() % 6 == 0) {
            typed = random() % 2 == 0;
            platform = typed ? std::to_string(random() % 10) + ".5" : "";
        }
        const int score = static_cast<int>(random() % 11);
        const std::string cell = regraded(platform, score);
        ASSERT_EQ(cell, typed ? platform : std::to_string(score)) << "step " << step;
        if (random() % 2 == 0) platform = cell;
    }
}

TEST_F(GradebookTest, FillsMoodlesCommentsButKeepsAPersons) {
    use(Platform::Moodle, "21", "22");
    const auto commented = [this](const std::string& first, const std::string& text) {
        const std::string head = "Identifier,Full name,Grade,Maximum Grade,Feedback comments\n";
        Gradebook book =
            opened(head + "Participant 21,A,,10," + first + "\nParticipant 22,B,,10,Mine\n");
        for (const RosterRow& row : book.sheet().roster.students) book.comment(row, text);
        marks_ = book.marks();
        return book.bytes().substr(head.size());
    };
    EXPECT_EQ(commented("", "One, two"),
              "Participant 21,A,,10,\"One, two\"\nParticipant 22,B,,10,Mine\n");
    EXPECT_EQ(commented("\"<p>One, two</p>\"", "Three"),
              "Participant 21,A,,10,\"Three\"\nParticipant 22,B,,10,Mine\n");
}

TEST(OurSheets, HoldNoFormulaOrEscape) {
    EXPECT_EQ(csv_row({"a\x1b[2J\a\u009B"}), "a\\x1b[2J\\x07\\x9b\n");
    EXPECT_EQ(csv_row({"=1+1", " @x", "a;-b", "a-b", "\"+1\"", "x,y", "7.5"}),
              "'=1+1,' @x,a;'-b,a-b,\"'\"\"+1\"\"\",\"x,y\",7.5\n");
}

}  // namespace
}  // namespace warpschool::classroom
