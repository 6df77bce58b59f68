#include "classroom/results/grade.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "course/hidden.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {

std::string_view name_of(GradeStatus status) {
    switch (status) {
        case GradeStatus::Missing: return "missing";
        case GradeStatus::Graded: return "graded";
        case GradeStatus::Held: return "held";
        case GradeStatus::Ambiguous: return "ambiguous";
        case GradeStatus::GraderError: break;
    }
    return "grader-error";
}

GradeStatus StudentGrade::status() const {
    if (set_score) return GradeStatus::Graded;
    GradeStatus gravest = hold.empty() ? GradeStatus::Missing : GradeStatus::Held;
    for (const AnswerGrade& answer : answers) gravest = std::max(gravest, answer.status);
    return gravest;
}

std::optional<double> StudentGrade::earned() const {
    double sum = 0;
    for (const AnswerGrade& answer : answers) {
        if (!answer.score) return std::nullopt;
        sum += *answer.score;
    }
    return sum;
}

double StudentGrade::late_penalty() const {
    return set_score ? 0 : std::round(earned().value_or(0) * late_percent) / 100;
}

std::optional<double> StudentGrade::score() const {
    const std::optional<double> base = set_score      ? set_score
                                       : hold.empty() ? earned()
                                                      : std::nullopt;
    if (!base) return std::nullopt;
    return std::max(0.0, *base - late_penalty() + adjustment);
}

std::string StudentGrade::reason() const {
    std::vector<std::string> reasons;
    if (!hold.empty() && !set_score) reasons.push_back(hold);
    for (const AnswerGrade& answer : answers) {
        if (!answer.reason.empty() && (reasons.empty() || reasons.back() != answer.reason))
            reasons.push_back(answer.reason);
    }
    return support::join(reasons, " ");
}

double StudentGrade::max_score() const {
    double sum = 0;
    for (const AnswerGrade& answer : answers) sum += answer.max_score;
    return sum;
}

bool is_hidden_failure(const report::CheckResult& check) {
    return check.status == report::Status::Failed && course::is_hidden_name(check.file);
}

std::string format_score(double score) {
    std::string text = fmt::format("{:.2f}", score);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

}  // namespace warpschool::classroom
