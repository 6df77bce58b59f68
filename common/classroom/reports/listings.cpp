#include "classroom/reports/listings.hpp"

#include <fmt/core.h>

#include "classroom/reports/verdict_view.hpp"
#include "classroom/results/state_file.hpp"
#include "classroom/sheets/table.hpp"
#include "report/html_page.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

constexpr int kListingVersion = 1;
constexpr const char* kGradesFile = "grades.csv";
constexpr const char* kRepairsFile = "repairs.csv";
constexpr const char* kJsonFile = "grades.json";
constexpr const char* kJunitFile = "junit.xml";

std::string score_cell(std::optional<double> score) { return score ? format_score(*score) : ""; }

Json score_value(std::optional<double> score) {
    return score ? Json::parse(format_score(*score)) : Json();
}

Json answer_json(const AnswerGrade& answer) {
    Json checks = Json::array();
    for (const report::CheckResult& check : answer.verdict.checks) {
        checks.push_back({{"name", check.name},
                          {"status", std::string(name_of(check.status))},
                          {"aspect", std::string(name_of(check.aspect))},
                          {"message", message_with_findings(check, answer)},
                          {"hidden", is_hidden_failure(check)}});
    }
    return {{"id", answer.exercise},
            {"status", std::string(name_of(answer.status))},
            {"score", score_value(answer.score)},
            {"max_score", score_value(answer.max_score)},
            {"reason", answer.reason},
            {"files", answer.candidates},
            {"copy", answer.copy},
            {"command", check_command(answer, answer.copy)},
            {"text", verdict_text(answer)},
            {"checks", checks}};
}

Json student_json(const StudentGrade& student) {
    Json answers = Json::array();
    for (const AnswerGrade& answer : student.answers) answers.push_back(answer_json(answer));
    return {{"student_id", student.id},
            {"name", student.name},
            {"status", std::string(name_of(student.status()))},
            {"score", score_value(student.score())},
            {"max_score", score_value(student.max_score())},
            {"reason", student.reason()},
            {"group", student.group},
            {"late", student.late},
            {"late_penalty", score_value(student.late_penalty())},
            {"adjustment", score_value(student.adjustment)},
            {"set_score", score_value(student.set_score)},
            {"comment", student.comment},
            {"kept_mark", student.kept_mark},
            {"flags", student.flags},
            {"feedback", feedback_path(student.id)},
            {"repairs", student.repairs},
            {"rejections", student.rejections},
            {"exercises", answers}};
}

Json pair_json(const Overview& overview, const Overview::Pair& pair) {
    Json students = Json::array({overview.students[pair.first].id});
    if (pair.second) students.push_back(overview.students[*pair.second].id);
    return {{"exercise", pair.exercise->id},
            {"students", students},
            {"like_solution", !pair.second},
            {"percent", pair.likeness.percent()},
            {"tokens", pair.likeness.tokens},
            {"compiled", pair.likeness.compiled},
            {"page", pair.page}};
}

/// XML cannot hold these two characters even as references.
std::string xml_text(std::string_view text) {
    return support::replace_all(support::replace_all(report::html_text(text), "\uFFFE", "\uFFFD"),
                                "\uFFFF", "\uFFFD");
}

/// An answer that was not judged is one case.
std::vector<report::CheckResult> cases_of(const AnswerGrade& answer) {
    if (!answer.verdict.checks.empty()) return answer.verdict.checks;
    const bool missing = answer.status == GradeStatus::Missing;
    return {{"handed-in", missing ? report::Status::Failed : report::Status::Error, answer.reason}};
}

std::string junit_suite(const StudentGrade& student) {
    std::map<report::Status, int> counts;
    int total = 0;
    std::string cases;
    for (const AnswerGrade& answer : student.answers) {
        for (const report::CheckResult& check : cases_of(answer)) {
            ++total;
            ++counts[check.status];
            cases +=
                fmt::format(R"(  <testcase classname="{}.{}" name="{}">)", xml_text(student.id),
                            xml_text(answer.exercise), xml_text(check.name));
            const char* element = check.status == report::Status::Failed  ? "failure"
                                  : check.status == report::Status::Error ? "error"
                                                                          : "skipped";
            if (check.status != report::Status::Passed) {
                const std::string message = message_with_findings(check, answer);
                cases +=
                    fmt::format(R"(<{0} message="{1}">{2}</{0}>)", element,
                                xml_text(message.substr(0, message.find('\n'))), xml_text(message));
            }
            cases += "</testcase>\n";
        }
    }
    return fmt::format(
        "<testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n"
        "{}</testsuite>\n",
        xml_text(student.id), total, counts[report::Status::Failed], counts[report::Status::Error],
        counts[report::Status::NotMeasured], cases);
}

}  // namespace

Listings::Listings(const Run& run, std::filesystem::path drafts)
    : drafts_(std::move(drafts)),
      grades_(drafts_ / kGradesFile),
      repairs_(drafts_ / kRepairsFile),
      json_(drafts_ / kJsonFile),
      junit_(drafts_ / kJunitFile) {
    std::vector<std::string> headings{"student_id", "name", "status", "score", "max_score", "late"};
    for (const course::SetExercise& set : run.settings.exercises)
        headings.push_back(set.exercise.id);
    headings.insert(headings.end(), {"feedback", "reason", "group", "late_penalty", "comment"});
    grades_ << csv_row(headings);
    repairs_ << csv_row({"student_id", "file", "kind", "what"});
    json_ << fmt::format(R"({{"version":{},"seed":{},"title":{},"max_score":{},"students":[)",
                         kListingVersion, run.options.seed, json_text(run.title()),
                         run.settings.max_score());
    junit_ << fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\">\n",
                          xml_text(run.title()));
}

void Listings::add(const StudentGrade& student) {
    std::vector<std::string> row{student.id,
                                 student.name,
                                 std::string(name_of(student.status())),
                                 score_cell(student.score()),
                                 format_score(student.max_score()),
                                 student.late.empty() ? "" : "late"};
    for (const AnswerGrade& answer : student.answers) row.push_back(score_cell(answer.score));
    row.insert(row.end(), {feedback_path(student.id), student.reason(), student.group,
                           format_score(student.late_penalty()), student.comment});
    grades_ << csv_row(row);
    for (const Note& note : student.repairs)
        repairs_ << csv_row({student.id, note.file, "repaired", note.text});
    for (const Note& note : student.rejections)
        repairs_ << csv_row({student.id, note.file, "rejected", note.text});
    json_ << (std::exchange(empty_, false) ? "\n" : ",\n") << json_text(student_json(student));
    junit_ << junit_suite(student);
}

void Listings::finish(const Overview& overview) {
    json_ << "\n],\"similarity\":[";
    for (const Overview::Pair& pair : overview.pairs)
        json_ << (&pair == overview.pairs.data() ? "\n" : ",\n")
              << json_text(pair_json(overview, pair));
    json_ << "\n]}\n";
    junit_ << "</testsuites>\n";
    for (std::ofstream* file : {&grades_, &repairs_, &json_, &junit_}) {
        file->close();
        if (!*file) support::throw_errno("cannot write the results in " + drafts_.string());
    }
}

}  // namespace warpschool::classroom
