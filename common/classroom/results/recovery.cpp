// The first release kept verdicts, but not whose they were. Its reports hold the rest.

#include <algorithm>

#include "classroom/results/records.hpp"
#include "classroom/results/stored_checks.hpp"
#include "report/html_page.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace warpschool::classroom {
namespace {

/// On a page, a verdict stood between the command that repeats it and the next heading.
std::string verdict_on_page(const std::string& page, const Json& answer) {
    const std::string command = report::html_block(answer.at("command").get<std::string>());
    const std::size_t found = page.find(command);
    if (found == std::string::npos) return report::html_block(answer.at("text").get<std::string>());
    const std::size_t start = found + command.size();
    return page.substr(start, std::min(page.find("<h2>", start), page.find("</main>")) - start);
}

Verdict recovered_verdict(const Json& answer, const std::string& page) {
    Verdict verdict{.status = report::Status::Passed,
                    .checks = checks_from(answer.at("checks")),
                    .rendered = RenderedVerdict{answer.at("text"), verdict_on_page(page, answer)}};
    for (const report::CheckResult& check : verdict.checks) {
        if (check.status != report::Status::Failed) continue;
        if (!verdict.failed) verdict.mistake = "fails the check " + check.name;
        verdict.status = report::Status::Failed;
        verdict.failed = std::min(verdict.failed.value_or(check.aspect), check.aspect);
    }
    return verdict;
}

AnswerGrade recovered_answer(const Store& store, const Json& listed, const std::string& page) {
    AnswerGrade answer{.exercise = listed.at("id"),
                       .status = enum_named(listed.at("status"), GradeStatus::GraderError),
                       .reason = listed.at("reason"),
                       .candidates = listed.at("files")};
    const std::filesystem::path copy = listed.at("copy").get<std::string>();
    if (copy.empty()) return answer;
    const std::string command = listed.at("command");
    answer.copy = store.out() / "graded" / copy.parent_path().filename() / copy.filename();
    answer.copy_hash = hash_of_copy(answer.copy);
    answer.judged_with = command.substr(command.rfind("--seed "));
    answer.key = support::hash_of(command);
    if (answer.status == GradeStatus::Graded)
        store.put(answer.key, recovered_verdict(listed, page));
    answer.status = GradeStatus::Graded;
    answer.reason.clear();
    return answer;
}

Work recovered_work(const Store& store, const Json& student) {
    const std::filesystem::path file = store.out() / student.at("feedback").get<std::string>();
    const std::string page = std::filesystem::exists(file) ? support::read_file(file) : "";
    Version version{.repairs = student.at("repairs"), .rejections = student.at("rejections")};
    for (const Json& listed : student.at("exercises")) {
        AnswerGrade& answer = version.answers.emplace_back(recovered_answer(store, listed, page));
        if (student.at("status") == "missing") answer.status = GradeStatus::Held;
    }
    return {
        {.id = student.at("student_id"), .name = student.at("name"), .late = student.at("late")},
        {std::move(version)}};
}

bool has_filled_sheet(const std::filesystem::path& out) {
    return std::any_of(
        std::filesystem::directory_iterator(out), {},
        [](const std::filesystem::path& file) { return file.stem() == "gradebook"; });
}

}  // namespace

void recover_records(const Store& store) {
    const Records records(store);
    if (records.has_roll() || std::filesystem::exists(store.state() / "outputs.json")) return;
    const auto recover = [&](const Json& report) {
        Roll roll;
        MarkLedger marks;
        for (const Json& student : report.at("students")) {
            const Work work = recovered_work(store, student);
            const std::vector<AnswerGrade>& answers = work.versions[0].answers;
            roll.exercises.clear();
            for (const AnswerGrade& answer : answers) roll.exercises.push_back(answer.exercise);
            if (!student.at("score").is_null())
                marks.unplaced_scores[work.handin.id] = student.at("score");
            if (answers.at(0).reason == "Nothing was handed in.") {
                roll.students.push_back({work.handin.id, work.handin.name, work.handin.id});
            } else {
                records.put(work);
                roll.handins.push_back(work.handin.id);
            }
        }
        if (has_filled_sheet(store.out())) records.put(marks);
        records.put(roll);  // Last, so that a recovery which is cut short is made again.
    };
    read_state(store.out() / "grades.json", "Remove it, and grade the whole class again.", recover);
}

}  // namespace warpschool::classroom
