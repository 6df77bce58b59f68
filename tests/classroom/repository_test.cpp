#include <fmt/core.h>

#include "classroom/taking_in.hpp"
#include "support/moments.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::int64_t kDue = 1'700'000'000;
constexpr std::int64_t kHour = 3600;
constexpr std::int64_t kDay = support::kSecondsInDay;
constexpr std::int64_t kIn2001 = 1'000'000'000;

/// Builds the history of the student "a".
class RepositoryTest : public HandinsTest {
protected:
    RepositoryTest() {
        grading_.settings.due = kDue;
        write("a/README.md", "");
        git("init -qb main");
        commit(kDue - 9 * kDay);
    }

    std::string git(const std::string& words, std::int64_t time = kDue) const {
        const std::string date = fmt::format("@{} +0000", time);
        const support::Outcome outcome = grading_.runner.run(
            {.arguments = {"sh", "-c",
                           "git -c user.name=Test -c user.email=test@example.org " + words},
             .directory = folder_ / "a",
             .environment = {{"GIT_COMMITTER_DATE", date},
                             {"GIT_AUTHOR_DATE", date},
                             {"GIT_CONFIG_GLOBAL", "/dev/null"}}});
        EXPECT_TRUE(outcome.succeeded()) << outcome.err;
        return std::string(support::trim(outcome.out));
    }

    /// @return Its id.
    std::string commit(std::int64_t time, const std::string& answer = "") const {
        if (!answer.empty()) write("a/answers/vector_add.cu", answer);
        git("add .");
        git("commit -qm Work --allow-empty", time);
        return git("rev-parse HEAD");
    }

    StudentGrade graded() const { return take_all().at("a"); }
};

TEST_F(RepositoryTest, IsGradedAsItStoodAtTheDueTimeWhateverItsSettingsSay) {
    commit(kDue, kOtherWork);
    commit(kDue + 1, kWork);
    git("clone -q --bare . ../bare.git");
    for (const char* config : {"a/.git/config", "bare.git/config"}) write(config, "[unreadable");
    const auto students = take_all();
    for (const char* id : {"a", "bare"}) {
        EXPECT_EQ(answer_of(students.at(id)), kOtherWork);
        EXPECT_EQ(students.at(id).late, "");
        EXPECT_THAT(students.at(id).uncounted, HasSubstr("That is 1 minute late"));
        EXPECT_THAT(students.at(id).flags, IsEmpty());
    }
    rule_.due = kDue + kDay;
    EXPECT_EQ(graded().score(), 10);
    rule_.due.reset();
    grading_.settings.late.grace_minutes = 1;
    EXPECT_EQ(graded().score(), 10);
    grading_.settings.due.reset();
    EXPECT_EQ(take_all().at("bare").score(), 10);
}

TEST_F(RepositoryTest, AnInstructorsCommitMakesNobodyLate) {
    commit(kDue - kHour, kWork);
    write("a/FEEDBACK.md", "Good.");
    commit(kDue + 3 * kDay);
    grading_.settings.late.percent_per_day = 10;
    const StudentGrade student = graded();
    EXPECT_EQ(student.score(), 10);
    EXPECT_EQ(student.late + student.uncounted, "");
}

TEST_F(RepositoryTest, LateWorkCountsOnlyWhereItEarnsMoreAfterItsPenalty) {
    commit(kDue - kHour, kOtherWork);
    commit(kDue + kDay + kHour, kWork);
    commit(kDue + 5 * kDay);
    grading_.settings.late.percent_per_day = 10;
    EXPECT_EQ(graded().score(), 8);
    grading_.settings.late.percent_per_day = 40;
    EXPECT_EQ(graded().score(), 4);
}

TEST_F(RepositoryTest, WorkThatIsAllLateIsHeldUnlessThereIsARuleForIt) {
    commit(kDue + kHour, kWork);
    git("clone -q --no-local --depth=1 . ../shallow");
    for (const auto& [id, student] : take_all()) {
        EXPECT_EQ(student.status(), GradeStatus::Held) << id;
        EXPECT_THAT(student.late, HasSubstr("1 hour late"));
    }
    grading_.settings.late.percent = 0;
    EXPECT_EQ(graded().score(), 10);
}

TEST_F(RepositoryTest, AnOldDateHidesNoLateWork) {
    commit(kDue - kHour, kOtherWork);
    commit(kDue + kHour, kWork);
    commit(kIn2001);
    const StudentGrade student = graded();
    EXPECT_EQ(answer_of(student), kOtherWork);
    EXPECT_THAT(student.flags, ElementsAre(testing::ContainsRegex("dated 2001-.*out of order")));
}

TEST_F(RepositoryTest, FlagsADateThatCannotBeRead) {
    const std::string parent = commit(kDue - kHour, kWork);
    scratch_.write("commit", fmt::format("tree {}\nparent {}\nauthor A <a@example.org> soon\n"
                                         "committer A <a@example.org> soon\n\nWork\n",
                                         git("rev-parse 'HEAD^{tree}'"), parent));
    git("update-ref HEAD " + git("hash-object -t commit -w --literally ../../commit"));
    EXPECT_THAT(graded().flags, ElementsAre(HasSubstr("has a date that cannot be read")));
    EXPECT_EQ(graded().score(), 10);
}

TEST_F(RepositoryTest, PushTimesOutrankDates) {
    const std::string first = commit(kDue - 2 * kHour, kOtherWork);
    const std::string second = commit(kDue - kHour, kWork);
    terms_.pushes = {{kDue - kHour, first.substr(0, 8)}, {kDue + kHour, second}};
    EXPECT_EQ(answer_of(graded()), kOtherWork);
    terms_.pushes.pop_back();
    EXPECT_EQ(answer_of(graded()), kOtherWork);
    EXPECT_THAT(graded().flags, ElementsAre(HasSubstr("came with no listed push")));
    terms_.pushes = {{kDue + kHour}};
    EXPECT_EQ(graded().status(), GradeStatus::Held);
    commit(kDue + kDay, kOtherWork);
    terms_.pushes = {{kDue - 1}};
    EXPECT_EQ(answer_of(graded()), kWork) << "The list was made before the last commit.";
}

TEST_F(RepositoryTest, ALaterMergeHidesNothingThatCameInTime) {
    commit(kDue - 2 * kDay, kOtherWork);
    git("switch -qc pushed");
    commit(kDue - kDay, kWork);
    git("switch -q main");
    commit(kDue + kDay);
    git("merge -q --no-edit pushed", kDue + 2 * kDay);
    git("branch -qd pushed");
    EXPECT_EQ(graded().score(), 10);
    EXPECT_EQ(graded().late, "");
}

TEST_F(RepositoryTest, FindsWorkOnAnotherBranchAsItStoodThen) {
    commit(kDue - kDay, support::read_file(grading_.settings.exercises[0].exercise.starter));
    git("switch -qc lab");
    commit(kDue - kHour, kWork);
    commit(kDue + kHour, kOtherWork);
    git("switch -q main");
    git("clone -q . ../clone");
    git("clone -q --bare . ../bare.git");
    for (const auto& [id, student] : take_all()) EXPECT_EQ(answer_of(student), kWork) << id;
    grading_.settings.due.reset();
    EXPECT_THAT(take_all().at("clone").answers[0].candidates,
                ElementsAre("branch origin/lab/answers/vector_add.cu"));
}

TEST_F(RepositoryTest, WorkThatWasNeverCommittedIsDatedByItsFile) {
    write("a/answers/vector_add.cu", kWork);
    EXPECT_EQ(graded().score(), 10);
    EXPECT_THAT(graded().late, HasSubstr("answers/vector_add.cu is dated"));
}

}  // namespace
}  // namespace warpschool::classroom
