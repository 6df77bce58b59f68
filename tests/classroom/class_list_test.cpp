#include "classroom/term/class_list.hpp"

#include <gmock/gmock.h>

#include "classroom/term/rules.hpp"
#include "classroom/term/settlement.hpp"
#include "harness/errors.hpp"
#include "support/files.hpp"
#include "support/moments.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

using testing::HasSubstr;

constexpr const char* kMoodleTeams =
    "Identifier,Full name,Status,Group,Grade,Maximum Grade\n"
    "Participant 1,Student One,,Warp Riders,,10\nParticipant 2,Student Two,,Warp Riders,,10\n"
    "Participant 3,Student Three,,Bank_Holiday,,10\nParticipant 4,Student Four,,Idle,,10\n";
constexpr const char* kCanvasClass =
    "Student,ID,SIS Login ID\n\"One, Student\",101,one\n\"Two, Student\",102,two\n"
    "\"Three, Student\",103,three\n";

/// Matches hand-ins with students, and settles their scores as if every answer earned 10.
class ClassListTest : public testing::Test {
protected:
    ClassListTest() {
        settings_.exercises.resize(1);
        settings_.exercises[0].exercise.points = 10;
    }

    std::filesystem::path file(const std::string& name, const std::string& text) const {
        support::write_file(folder_.path() / name, text);
        return folder_.path() / name;
    }

    void hand_in(const std::vector<Handin>& handins) { handins_ = {handins, handins.size()}; }

    void hand_in_folders(const std::vector<std::string>& names) {
        std::vector<Handin> handins;
        handins.reserve(names.size());
        for (const std::string& name : names) handins.push_back({name, name});
        hand_in(handins);
    }

    /// "row=hand-in" for each student, with "?" for one who may have handed in.
    std::string owners(const std::string& sheet_text) {
        std::optional<Sheet> sheet;
        if (!sheet_text.empty())
            sheet = read_sheet(file("sheet.csv", sheet_text), handins_.all, "");
        list_ = list_class(handins_, sheet ? &*sheet : nullptr, earlier_, settings_.rules, "");
        std::vector<std::string> all;
        for (const Student& student : list_.students) {
            const bool is_doubtful = student.handin.empty() && !student.doubt.empty();
            all.push_back(student.row_id + "=" + student.handin + (is_doubtful ? "?" : ""));
        }
        std::sort(all.begin(), all.end());
        return support::join(all, " ");
    }

    /// Takes the last list for an earlier run's.
    void remember() {
        earlier_ = list_.students;
        for (Student& student : earlier_) {
            student.rows.clear();
            student.doubt.clear();
        }
    }

    /// Each student's score, or "-".
    std::string scores(const std::string& sheet_text) {
        owners(sheet_text);
        const Rules rules(settings_, list_, "");
        std::vector<std::string> all;
        for (std::size_t place = 0; place < list_.students.size(); ++place) {
            const Student& student = list_.students[place];
            const course::StudentRule rule = rules.of(place);
            const Standing standing{student, rule, settings_, moment("2026-12-30 12:00")};
            const auto handin = std::ranges::find(handins_.all, student.handin, &Handin::id);
            Version version{{{.exercise = "",
                              .status = GradeStatus::Graded,
                              .score = 10,
                              .candidates = {"a.cu"}}}};
            const StudentGrade grade = student.handin.empty()
                                           ? settle_absence(standing)
                                           : settle({*handin, {version}}, standing);
            all.push_back(grade.score() ? format_score(*grade.score()) : "-");
        }
        return support::join(all, " ");
    }

    /// The score of Moodle's one participant, who has that status.
    std::string score_with_status(const std::string& status, bool has_handin = true) {
        std::vector<Handin> handins{{"1", "Student One", Platform::Moodle}};
        if (has_handin) handins.push_back({"2", "Student Two", Platform::Moodle});
        hand_in(handins);
        const std::string both = scores(
            "Identifier,Full name,Status,Grade\nParticipant 1,Student One,Lähetetty,\n"
            "Participant 2,Student Two,\"" +
            status + "\",\n");
        return both.substr(both.find(' ') + 1);
    }

    static std::int64_t moment(const std::string& text) {
        return support::parse_moment(text).value();
    }

    support::TemporaryFolder folder_;
    course::Settings settings_;
    ClassHandins handins_;
    std::vector<Student> earlier_;
    ClassList list_;
};

TEST_F(ClassListTest, FindsAnIdOrALoginInAFoldersName) {
    hand_in_folders(
        {"lab-2-ann-lee", "lab-2-lee", "2026103_Student C", "2026104测试", "Student_E_2026105"});
    EXPECT_EQ(
        owners("identifier,github_username,name\n2026101,ann-lee,A\n2026102,Lee,B\n2026103,,C\n"
               "2026104,,D\n2026105,,E\n2,,F\n"),
        "2026101=lab-2-ann-lee 2026102=lab-2-lee 2026103=2026103_Student C 2026104=2026104测试 "
        "2026105=Student_E_2026105 2=");
    hand_in_folders({"lab-2-ann"});
    EXPECT_EQ(owners("bo\nann\n"), "ann=lab-2-ann bo=");
}

TEST_F(ClassListTest, AFolderThatCouldBeEitherOfTwoIsNobodys) {
    const std::string sheet = "id,name\n101,Student One\n102,Student Two\n103,Student Three\n";
    for (const std::string folder : {"101_102", "101_Student Two", "101_two"}) {
        hand_in_folders({"103", folder});
        EXPECT_EQ(owners(sheet), "101=? 102=? 103=103 =" + folder);
    }
    hand_in_folders({"103", "101_first", "101_second"});
    EXPECT_EQ(owners(sheet), "101=? 102=? 103=103 =101_first =101_second");
    hand_in_folders({"103"});
    handins_.strays = {"101.pdf"};
    EXPECT_EQ(owners(sheet), "101=? 102= 103=103");
    hand_in_folders({"other"});
    EXPECT_THAT(harness::message_of<support::UsageError>([&] { owners(sheet); }),
                HasSubstr("no row of"));
}

TEST_F(ClassListTest, ATeamsNameIsNotTakenForALogin) {
    hand_in_folders({"lab-red", "lab-blue"});
    const std::string sheet = "login,group\nann,red\nred,blue\n";
    EXPECT_EQ(owners(sheet), "=lab-red ann=? red=lab-blue");
    settings_.rules.is_group_work = true;
    EXPECT_EQ(owners(sheet), "ann=lab-red red=lab-blue");
}

TEST_F(ClassListTest, AMoodleGroupsNumberIsNoStudents) {
    for (const std::string first : {"3", "57"}) {
        hand_in(
            {{first, "Warp Riders", Platform::Moodle}, {"4", "Bank Holiday", Platform::Moodle}});
        const std::string shared = support::replace_all("1=# 2=# 3=4 4=", "#", first);
        EXPECT_EQ(owners(kMoodleTeams), shared);
        EXPECT_EQ(owners(support::replace_all(
                      kMoodleTeams, "Identifier,Full name,Status,Group,Grade,Maximum Grade",
                      "Tunniste,Koko nimi,Tila,Ryhmä,Arvosana,Enintään")),
                  shared);
    }
    hand_in({{"2", "Warp Riders", Platform::Moodle}});
    const std::string no_groups =
        "Identifier,Full name,Grade\nParticipant 1,Student One,\nParticipant 2,Student Two,\n";
    EXPECT_EQ(owners(no_groups), "1=? 2=? =2");
    EXPECT_THAT(list_.students.back().doubt, HasSubstr("looks like group work"));
    settings_.rules.is_group_work = false;
    EXPECT_EQ(owners(no_groups), "1= 2=2");
}

TEST_F(ClassListTest, CanvasGroupsComeFromTheirExportOrTheAssignment) {
    hand_in({{"101", "warpriders", Platform::Canvas}});
    EXPECT_EQ(owners(kCanvasClass), "101=101 102=? 103=?");
    settings_.rules = {
        true,
        file("groups.csv",
             "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
             "\"One, Student\",101,102,one,A,Warp Riders,5,\n"
             "\"Two, Student\",102,,two,A,Warp Riders,5,\n\"Three, Student\",103,,three,A,,,\n")};
    EXPECT_EQ(owners(kCanvasClass), "101=101 102=101 103=");
    EXPECT_EQ(owners(""), "101=101 102=101 103=");
    file("groups.csv", "group_name,user_id,canvas_user_id\nWarp Riders,,101\nWarp Riders,,102\n");
    EXPECT_EQ(owners(kCanvasClass), "101=101 102=101 103=");
    settings_.rules = {.is_group_work = true, .groups = {{"Pair", {"one", "103"}}}};
    EXPECT_EQ(owners(kCanvasClass), "101=101 102= 103=101");
    settings_.rules = {};
    hand_in({{"101", "warpriders", Platform::Canvas}, {"103", "threestudent", Platform::Canvas}});
    EXPECT_EQ(owners(kCanvasClass), "101=101 102=? 103=103");
    hand_in({{"101", "onestudent", Platform::Canvas}, {"103", "anon", Platform::Canvas}});
    EXPECT_EQ(owners(kCanvasClass), "101=101 102= 103=103");
}

TEST_F(ClassListTest, AnEarlierRunsClassStaysWithAnotherSheetOrNone) {
    hand_in({{"3", "Warp Riders", Platform::Moodle}});
    const std::string shared = owners(kMoodleTeams);
    remember();
    EXPECT_EQ(owners(""), shared);

    earlier_.clear();
    hand_in_folders({"101_old"});
    owners(kCanvasClass);
    remember();
    hand_in_folders({"lab-two", "101"});
    handins_.all.push_back({"101_old", "101_old"});
    for (const char* sheet : {"", "ID,login\n102,two\n", kCanvasClass})
        EXPECT_EQ(owners(sheet), "101=101 102=lab-two 103=") << sheet;
}

TEST_F(ClassListTest, ReadsHowLateMoodleSaysThatWorkIs) {
    settings_.late = {.grace_minutes = 15, .percent_per_day = 10, .max_days = 3};
    for (const auto& [status, score] : std::vector<std::pair<const char*, const char*>>{
             {"Submitted for grading - Graded", "10"},
             {"Submitted for grading - 14 mins 59 secs late", "10"},
             {"Submitted for grading - 15 mins 1 sec late - Graded", "9"},
             {"Zur Bewertung abgegeben - 2 Stunden später", "9"},
             {"Zur Bewertung abgegeben - 1 Tag 2 Stunden zu spät", "8"},
             {"Remis pour évaluation - en retard de 2 jours 1 heure", "7"},
             {"已提交 - 3天1小时之后", "0"},
             {"Lähetetty - 2 tuntia myöhässä", "-"},
             {"Submitted - Extension granted until: Monday, 21 December 2026, 6:00 PM", "10"}}) {
        EXPECT_EQ(score_with_status(status), score) << status;
    }
    settings_.due = moment("2026-12-01 18:00");
    settings_.rules.students = {{.who = "Student Two", .due = moment("2026-12-03 18:00")}};
    EXPECT_EQ(score_with_status("Submitted - 2 days 3 hours late"), "9");
    EXPECT_EQ(score_with_status(
                  "Submitted - 2 days 3 hours late - Extension until: 3 December 2026, 6:00 PM"),
              "7");
}

TEST_F(ClassListTest, NobodyWhoMayStillHandInGetsAZero) {
    for (const auto& [status, score] : std::vector<std::pair<const char*, const char*>>{
             {"No submission", "0"},
             {"No submission - Assignment is overdue by: 3 days 2 hours", "0"},
             {"Keine Abgabe - Verlängerung bis: Freitag, 8. Januar 2027, 18:00", "-"},
             {"Keine Abgabe - Verlängerung bis: Mittwoch, 23. Dezember 2026, 18:00", "0"},
             {"No submission - Extension granted until: Wednesday, December 30, 2026, 6:00 PM",
              "-"},
             {"Pas de remise - Prolongation jusqu'au mardi 29 décembre 2026, 18:00", "0"},
             {"没有提交 - 延期至：2027年01月8日 星期五 18:00", "-"},
             {"没有提交 - 延期至：2026年12月8日 星期二 18:00", "0"},
             {"Ei palautusta - Lisäaikaa: 8. joulukuuta 2026, 18:00", "-"},
             {"Draft (not submitted)", "-"},
             {"Lähetetty", "-"}}) {
        EXPECT_EQ(score_with_status(status, false), score) << status;
    }
    settings_.rules.students = {{.who = "2", .due = moment("2026-12-31 12:00")}};
    EXPECT_EQ(score_with_status("No submission", false), "-");
    settings_.rules.students[0].due = moment("2026-12-29 12:00");
    EXPECT_EQ(score_with_status("No submission", false), "0");
}

TEST_F(ClassListTest, CanvasSaysLateButNotByHowMuch) {
    hand_in({{"101", "onestudent", Platform::Canvas, "Canvas marks it as late."}});
    const auto score = [this] { return support::split(scores(kCanvasClass), ' ').front(); };
    EXPECT_EQ(score(), "10");
    settings_.late = {.percent = 25};
    EXPECT_EQ(score(), "7.5");
    settings_.late = {.percent_per_day = 10};
    EXPECT_EQ(score(), "-");
    settings_.late.assume_days = 2;
    EXPECT_EQ(score(), "8");
    settings_.due = moment("2026-12-01 18:00");
    settings_.rules.students = {{.who = "one", .submitted = moment("2026-12-04 18:00")}};
    EXPECT_EQ(score(), "7");
    settings_.rules.students = {{.who = "one", .due = moment("2026-12-05 18:00")}};
    EXPECT_EQ(score(), "10");
}

TEST_F(ClassListTest, RulesForAGroupAndForOneMemberAddUp) {
    hand_in({{"3", "Warp Riders", Platform::Moodle}});
    settings_.rules.students = {{.who = "2", .adjust = -20},
                                {.who = "Warp Riders", .adjust = -1.5},
                                {.who = "Student Four", .score = 6},
                                {.who = "5", .score = 1}};
    EXPECT_EQ(scores(kMoodleTeams), "8.5 0 0 6");
    EXPECT_THAT(Rules(settings_, list_, "").notes(),
                testing::ElementsAre(HasSubstr("[students.\"5\"] fits no")));
}

TEST_F(ClassListTest, ReadsTimesAsServersWriteThem) {
    hand_in_folders({"lab-one"});
    owners(kCanvasClass);
    settings_.rules.times_file =
        file("times.csv",
             "repository;commit;pushed_at\nclass/lab-one;AB12CD3;2023-11-14T22:13:20Z\n"
             "one;;2023-11-14 23:13:20.5 +01:00\n101;;2023/11/14 22:13:20 UTC\n"
             "101;;1700000000\ntwo;;\nstranger;;2023-11-14 22:13\n");
    const std::vector<Push> pushes = Rules(settings_, list_, "").terms_for("lab-one").pushes;
    ASSERT_EQ(pushes.size(), 4);
    EXPECT_EQ(pushes[0].commit, "ab12cd3");
    EXPECT_THAT(pushes, testing::Each(testing::Field(&Push::time, 1'700'000'000)));
    file("times.csv", "id,time\n101,01/02/2027 18:00\n");
    EXPECT_THAT(
        harness::message_of<support::UsageError>([&] { const Rules rules(settings_, list_, ""); }),
        HasSubstr("times.csv:2: '01/02/2027 18:00' is not a time"));
}

}  // namespace
}  // namespace warpschool::classroom
