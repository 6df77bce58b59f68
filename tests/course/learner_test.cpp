#include <gmock/gmock.h>

#include <thread>

#include "course/answers.hpp"
#include "course/progress.hpp"
#include "harness/errors.hpp"
#include "harness/scratch_course.hpp"
#include "support/error.hpp"
#include "support/local_runner.hpp"

namespace warpschool::course {
namespace {

using testing::HasSubstr;

constexpr const char* kProgressFile = ".warpschool/progress.json";
constexpr const char* kStarterFile = "chapters/01-basics/01-first/first.cu";

class Learner : public testing::Test {
protected:
    Course make_course() const {
        scratch_.invent("01-basics/01-first");
        scratch_.invent("01-basics/02-extra",
                        std::string(harness::kManifest) + "optional = true\n");
        scratch_.invent("01-basics/03-last");
        return Course::load(scratch_.root());
    }

    void solve(const char* id) const {
        update_progress(course_, [&](Progress& progress) { progress.records[id].solved = true; });
    }

    std::string next_from(const char* id) const {
        const Exercise* next = next_unsolved(course_, read_progress(course_), id);
        return next == nullptr ? "(none)" : next->id;
    }

    std::string notice() { return edited_starter_notice(course_, first_, runner_); }

    void commit_all() {
        const char* script =
            "git init -q && git add chapters && "
            "git -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false commit "
            "-qm test";
        ASSERT_TRUE(runner_.run({.arguments = {"sh", "-c", script}, .directory = scratch_.root()})
                        .succeeded());
    }

    harness::ScratchCourse scratch_;
    Course course_ = make_course();
    const Exercise& first_ = course_.exercise("first");
    ProgressKeeper keeper_{course_};
    support::LocalRunner runner_;
};

TEST_F(Learner, GoesOnFromWhereTheyAreAndThenBack) {
    EXPECT_EQ(next_from(""), "first");
    EXPECT_EQ(next_from("extra"), "extra");
    solve("last");
    EXPECT_EQ(next_from("last"), "first");
    solve("first");
    EXPECT_EQ(next_from("first"), "extra");
    EXPECT_EQ(next_from("last"), "(none)");
}

TEST_F(Learner, LosesNoConcurrentUpdate) {
    std::vector<std::jthread> writers(4);
    for (std::jthread& writer : writers) {
        writer = std::jthread([&] {
            for (int i = 0; i < 10; ++i) {
                update_progress(course_,
                                [](Progress& progress) { ++progress.records["first"].hints_seen; });
            }
        });
    }
    writers.clear();
    EXPECT_EQ(read_progress(course_).of(first_).hints_seen, 40U);
}

TEST_F(Learner, ReadsVersionOneAndKeepsWhatItDoesNotKnow) {
    scratch_.write(kProgressFile, R"({"version": 1, "current": "last", "theme": "dark", "exercises":
        {"first": {"solved": true, "hints_seen": 2, "starter": "ab", "stars": 3}, "gone": {"solved": true}}})");
    solve("last");
    const Progress progress = read_progress(course_);
    EXPECT_EQ(progress.current, "last");
    EXPECT_EQ(progress.of(first_), (Record{true, 2, "ab"}));
    EXPECT_EQ(count_solved(course_, progress), 2U);
    EXPECT_THAT(scratch_.read(kProgressFile),
                testing::AllOf(HasSubstr("dark"), HasSubstr("stars"), HasSubstr("gone")));
}

TEST_F(Learner, DamagedProgressIsNamedAndLeftAlone) {
    const std::vector<std::pair<const char*, const char*>> cases{
        {"", "is damaged: parse error"},
        {"{\"version\": 1,\n\"exer", "is damaged: parse error at line 2"},
        {"[]", "is damaged: it has no version"},
        {R"({"version": "1"})", "is damaged: \"version\" is not a valid number"},
        {R"({"version": 1, "exercises": {"first": {"solved": 1}}})",
         "is damaged: \"solved\" is not a valid boolean"},
        {R"({"version": 2})", "has format version 2"}};
    for (const auto& [text, cause] : cases) {
        scratch_.write(kProgressFile, text);
        EXPECT_THAT(harness::message_of<support::UsageError>([&] { solve("first"); }),
                    HasSubstr(std::string("progress.json ") + cause));
        EXPECT_EQ(scratch_.read(kProgressFile), text);
    }
}

TEST_F(Learner, KeepsInMemoryTheProgressThatCannotBeSaved) {
    solve("first");
    const std::string saved = scratch_.read(kProgressFile);
    std::filesystem::remove(state_folder(course_) / "progress.lock");
    std::filesystem::create_directory(state_folder(course_) / "progress.lock");
    EXPECT_EQ(keeper_.notice(), "");
    for (int hint = 0; hint < 2; ++hint)
        keeper_.update([](Progress& progress) { ++progress.records["first"].hints_seen; });
    EXPECT_EQ(keeper_.read().of(first_), (Record{.solved = true, .hints_seen = 2}));
    EXPECT_THAT(keeper_.notice(), HasSubstr("not saved"));
    EXPECT_EQ(scratch_.read(kProgressFile), saved);
}

TEST_F(Learner, GetsTheStarterOnlyOnce) {
    EXPECT_TRUE(ensure_answer(first_, keeper_));
    EXPECT_EQ(scratch_.read(first_.answer), "// TODO\n");
    scratch_.write(first_.answer, "");
    EXPECT_FALSE(ensure_answer(first_, keeper_));
    EXPECT_EQ(scratch_.read(first_.answer), "");
}

TEST_F(Learner, EveryResetKeepsItsOwnCopy) {
    solve("first");
    scratch_.write(first_.answer, "one");
    const auto one = reset_answer(course_, first_);
    scratch_.write(first_.answer, "two");
    const auto two = reset_answer(course_, first_);
    EXPECT_EQ(reset_answer(course_, first_), std::nullopt);
    EXPECT_EQ(scratch_.read(one.value()), "one");
    EXPECT_EQ(scratch_.read(two.value()), "two");
    EXPECT_EQ(scratch_.read(first_.answer), "// TODO\n");
    EXPECT_FALSE(read_progress(course_).of(first_).solved);
}

TEST_F(Learner, AResetThatCannotKeepACopyChangesNothing) {
    scratch_.write(first_.answer, "precious");
    scratch_.write(".warpschool/backups", "a file in the folder's way");
    EXPECT_THROW(reset_answer(course_, first_), support::Fault);
    EXPECT_EQ(scratch_.read(first_.answer), "precious");
}

TEST_F(Learner, IsToldOfAnEditedStarter) {
    ensure_answer(first_, keeper_);
    EXPECT_EQ(notice(), "");
    scratch_.write(kStarterFile, "my work");
    EXPECT_THAT(notice(), HasSubstr("answers/first.cu"));
}

TEST_F(Learner, GitTellsAnEditFromAnUpdate) {
    commit_all();
    scratch_.write(kStarterFile, "edited before its first use");
    ensure_answer(first_, keeper_);
    EXPECT_THAT(notice(), HasSubstr("git restore"));
    scratch_.write(kStarterFile, "a new release");
    commit_all();
    EXPECT_EQ(notice(), "");
}

}  // namespace
}  // namespace warpschool::course
