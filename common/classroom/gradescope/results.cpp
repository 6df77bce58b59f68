#include <cmath>
#include <nlohmann/json.hpp>

#include "classroom/gradescope/autograder.hpp"
#include "classroom/reports/verdict_view.hpp"

namespace warpschool::classroom {
namespace {

std::string gradescope_output(const AnswerGrade& answer) {
    constexpr std::size_t kLongest = 50'000;
    if (!answer.copy.empty()) {
        const std::string text =
            answer.reason + (answer.reason.empty() ? "" : "\n") + verdict_text(answer);
        return text.size() <= kLongest ? text
                                       : text.substr(0, kLongest) + "\n(The rest is left out.)";
    }
    std::string text = answer.reason;
    for (const std::string& candidate : answer.candidates) text += "\n  " + candidate;
    return text + "\nNothing was graded. Submit again, with one file for this exercise.";
}

std::string gradescope_notes(const char* heading, const std::vector<Note>& notes) {
    std::string text = notes.empty() ? "" : heading;
    for (const Note& note : notes) text += "  " + note.file + ": " + note.text + "\n";
    return text;
}

}  // namespace

std::string gradescope_results(const StudentGrade& grade, double seconds) {
    using Json = nlohmann::ordered_json;
    Json tests = Json::array();
    double score = 0;
    for (const AnswerGrade& answer : grade.answers) {
        const bool passed =
            answer.status == GradeStatus::Graded && answer.verdict.status == report::Status::Passed;
        score += answer.score.value_or(0);
        tests.push_back({{"name", answer.exercise},
                         {"number", std::to_string(tests.size() + 1)},
                         {"score", answer.score.value_or(0)},
                         {"max_score", answer.max_score},
                         {"status", passed ? "passed" : "failed"},
                         {"output", gradescope_output(answer)},
                         {"output_format", "text"},
                         {"extra_data", {{"status", name_of(answer.status)}}}});
    }
    // Any other format would take a compiler's messages, and a student's text, for HTML.
    const Json results{{"score", score},
                       {"execution_time", std::lround(seconds)},
                       {"output", gradescope_notes("Mended before grading:\n", grade.repairs) +
                                      gradescope_notes("Not used:\n", grade.rejections)},
                       {"output_format", "text"},
                       {"stdout_visibility", "hidden"},
                       {"tests", tests}};
    return results.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace warpschool::classroom
