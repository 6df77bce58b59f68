// A verdict is stored as data, and shown from that.

#include "classroom/results/verdict.hpp"

#include <gmock/gmock.h>

#include "classroom/reports/verdict_view.hpp"
#include "classroom/results/state_file.hpp"
#include "classroom/results/store.hpp"
#include "harness/simulated.hpp"
#include "report/html_view.hpp"
#include "report/pictures/cells.hpp"
#include "report/pictures/findings.hpp"
#include "report/pictures/streams.hpp"
#include "report/wording/wording.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

namespace fs = std::filesystem;

using report::Status;
using testing::HasSubstr;
using testing::Not;

class StoredVerdict : public testing::Test {
protected:
    StoredVerdict() { support::write_file(file_, "first();\nsecond();\n"); }

    /// It has every kind of picture.
    report::ExerciseResult failed_result() const {
        using report::already_worded;
        const trace::Finding race{.kind = trace::FindingKind::Race,
                                  .message = already_worded("a race on `tile`"),
                                  .locations = {{file_, 2, already_worded("read by thread 1")},
                                                {file_, 1, already_worded("written by thread 0")}},
                                  .advice = already_worded("Add a barrier."),
                                  .count = 7,
                                  .conflict = {already_worded("`tile`"),
                                               8,
                                               {{already_worded("thread 1"), 0, true, false, 2},
                                                {already_worded("thread 0"), 1, false, true, 1}}}};
        const trace::LineCounters line{
            {file_, 1},
            {.global_load_requests = 1,
             .global_load_sectors = 2,
             .global_load_bytes = 8,
             .warp_instructions = 9,
             .active_lanes = 18},
            {{.bytes = 4, .cost = 2, .least = 1, .lanes = {{0, 0}, {1, 128}}}}};
        trace::Trace log;
        log.operations = {{.kind = trace::OperationKind::Fill, .call = "cudaMemset", .stream = 1}};
        return {.id = "lab",
                .file = file_,
                .status = Status::Failed,
                .checks = {{"compiles", Status::Passed, file_ + "(1): warning: /opt/tool/a.h"},
                           {.name = "right",
                            .status = Status::Failed,
                            .lines = {line},
                            .picture = report::picture_of_cells("out", {1, 2}, {1, 2}),
                            .timelines = {{file_, 3, 1, {{0xFFFFFFFF, 1, {2}}, {3, 9, {1}}}}},
                            .streams = report::picture_of_streams(log)},
                           {.name = "safe",
                            .status = Status::Failed,
                            .findings = {race},
                            .aspect = report::Aspect::Safe,
                            .picture = report::picture_of(race, {})},
                           {.name = "lesson",
                            .status = Status::Failed,
                            .aspect = report::Aspect::Lesson,
                            .lines = {line},
                            .picture = report::picture_of(line, report::PictureKind::Sectors)}}};
    }

    AnswerGrade stored_and_read(const report::ExerciseResult& result) const {
        store_.put("key", verdict_of(result));
        return {.exercise = "lab", .copy = file_, .verdict = store_.verdict("key").value()};
    }

    support::TemporaryFolder out_;
    Store store_{out_.path()};
    std::string folder_ = out_.path() / "graded/1/";
    std::string file_ = folder_ + "lab.cu";
};

TEST_F(StoredVerdict, ShowsAllThatTheResultDidButItsFolder) {
    const report::ExerciseResult result = failed_result();
    const std::string page =
        report::html_verdict(result, "in-" + support::hash_of("lab").substr(0, 8));
    const AnswerGrade answer = stored_and_read(result);
    EXPECT_EQ(verdict_html(answer), support::replace_all(page, folder_, ""));
    EXPECT_THAT(verdict_text(answer), HasSubstr("lab.cu:2: error: a race on `tile` [race]"));
    EXPECT_THAT(message_with_findings(answer.verdict.checks[2], answer),
                HasSubstr("2 | second();"));
    EXPECT_THAT(support::read_file(store_.state() / "verdicts/key.json"),
                Not(testing::AnyOf(HasSubstr("<"), HasSubstr(folder_))));
}

TEST_F(StoredVerdict, FollowsItsAnswerAndOutlivesIt) {
    AnswerGrade answer = stored_and_read(failed_result());
    const std::string page = verdict_html(answer);
    fs::rename(out_.path() / "graded", out_.path() / "moved");
    EXPECT_THAT(verdict_html(answer),
                testing::AllOf(HasSubstr("a race"), Not(HasSubstr("second"))));
    answer.copy = out_.path() / "moved/1/lab.cu";
    EXPECT_EQ(verdict_html(answer), page);
}

TEST_F(StoredVerdict, QuotesNoFileBeyondItsFolderAndNamesNoPrivateOne) {
    support::write_file(out_.path() / "secret.cu", "TOP SECRET\n");
    report::ExerciseResult result = failed_result();
    result.checks[2].findings[0].locations = {{out_.path() / "secret.cu", 1},
                                              {"../../secret.cu", 1}};
    AnswerGrade answer = stored_and_read(result);
    answer.verdict = without_folders(answer.verdict, {"/opt/tool/"});
    for (const std::string& view : {verdict_html(answer), verdict_text(answer)}) {
        EXPECT_THAT(view, HasSubstr("lab.cu(1): warning: a.h"));
        EXPECT_THAT(view, Not(HasSubstr("TOP SECRET")));
    }
}

TEST(ReleasedVerdict, IsShownAsItWasStored) {
    const Store store(harness::source_path("tests/released/e2bda06/results"));
    int count = 0;
    for (const fs::path& file : fs::directory_iterator(store.state() / "verdicts")) {
        const Json stored = Json::parse(support::read_file(file));
        const AnswerGrade answer{.exercise = "twice",
                                 .verdict = store.verdict(file.stem()).value()};
        EXPECT_EQ(verdict_html(answer), stored["html"]);
        EXPECT_EQ(verdict_text(answer), stored["text"]);
        EXPECT_EQ(message_with_findings(answer.verdict.checks.back(), answer),
                  stored["checks"].back()["message"]);
        ++count;
    }
    EXPECT_EQ(count, 2);
}

}  // namespace
}  // namespace warpschool::classroom
