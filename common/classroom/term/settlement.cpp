#include "classroom/term/settlement.hpp"

#include <algorithm>

#include "support/moments.hpp"

namespace warpschool::classroom {
namespace {

/// A version of the hand-in, as it would count.
struct Offer {
    const Version* version = nullptr;
    Lateness lateness{};

    bool is_late() const { return !lateness.evidence.empty(); }

    /// The most that it can earn. A person may yet give full marks where there is no score.
    double worth() const {
        double sum = 0;
        for (const AnswerGrade& answer : version->answers)
            sum += answer.score.value_or(answer.max_score);
        return sum * (100 - lateness.percent.value_or(0));
    }
};

/// What stood at the due time counts, unless later work earns more after its penalty.
const Offer& best_of(const std::vector<Offer>& offers, const course::LatePolicy& policy) {
    const Offer* best = nullptr;
    for (const Offer& offer : offers) {
        if (!offer.is_late()) best = &offer;
    }
    for (const Offer& offer : offers) {
        if (!offer.is_late() || !offer.version->has_work()) continue;
        const bool is_only_work = best == nullptr || !best->version->has_work();
        if (is_only_work || (policy.has_price() ? offer.worth() > best->worth() : best->is_late()))
            best = &offer;
    }
    return best != nullptr ? *best : offers.back();
}

/// Why it is too early for a zero; empty if it is not.
std::string running_extension(const Standing& standing) {
    if (const auto due = standing.rule.due;
        due && standing.now <= *due + standing.settings.late.grace_seconds())
        return "Their extension runs until " + support::describe_moment(*due) + ".";
    if (standing.now <= standing.student.status.extended_until)
        return "Their extension is still running. The sheet says: " + standing.student.status.text +
               ".";
    return "";
}

std::string why_no_zero(const Standing& standing) {
    const Student& student = standing.student;
    if (std::string extension = running_extension(standing); !extension.empty()) return extension;
    if (!student.doubt.empty()) return student.doubt;
    if (student.status.has_submitted)
        return "The download has nothing of theirs, but the sheet says: " + student.status.text +
               ".";
    if (const auto due = standing.settings.due; due && !standing.rule.due && standing.now <= *due)
        return "Nothing is handed in yet, and it is not due until " +
               support::describe_moment(*due) + ".";
    return "";
}

StudentGrade ungraded(const Standing& standing) {
    const Student& student = standing.student;
    return {.id = student.id,
            .name = student.name,
            .group = student.shares ? student.group : "",
            .set_score = standing.rule.score,
            .adjustment = standing.rule.adjust,
            .comment = standing.rule.comment};
}

std::string why_held(const StudentGrade& grade, const Offer& offer, const Standing& standing) {
    if (!grade.earned()) return "";
    if (offer.is_late() && offer.version->dating == Dating::Commit && offer.version->has_work() &&
        !standing.settings.late.has_price() && !standing.rule.submitted) {
        return "The repository had no answer at the due time, and the assignment has no rule for "
               "late work. " +
               grade.late;
    }
    if (!offer.lateness.percent && *grade.earned() > 0) {
        return grade.late +
               " The penalty depends on how late it is, which is not known. Give "
               "`submitted` for the student, `times`, or `assume_days` under [late].";
    }
    return grade.earned() == grade.late_penalty() ? running_extension(standing) : "";
}

}  // namespace

std::vector<AnswerGrade> blank_answers(const course::Settings& settings, GradeStatus status,
                                       const std::string& reason) {
    std::vector<AnswerGrade> answers;
    for (const course::SetExercise& set : settings.exercises) {
        answers.push_back(
            {.exercise = set.exercise.id,
             .status = status,
             .score = status == GradeStatus::Missing ? std::optional(0.0) : std::nullopt,
             .max_score = static_cast<double>(set.exercise.points),
             .reason = reason});
    }
    return answers;
}

StudentGrade settle_absence(const Standing& standing) {
    StudentGrade grade = ungraded(standing);
    if (!grade.set_score) grade.hold = why_no_zero(standing);
    grade.answers = grade.hold.empty() ? blank_answers(standing.settings, GradeStatus::Missing,
                                                       "Nothing was handed in.")
                                       : blank_answers(standing.settings, GradeStatus::Held, "");
    return grade;
}

StudentGrade settle(Work work, const Standing& standing) {
    std::vector<Offer> offers;
    for (const Version& version : work.versions)
        offers.push_back({&version, lateness_of(version, work, standing)});
    const Offer& offer = best_of(offers, standing.settings.late);
    if (std::ranges::all_of(offer.version->answers, [](const AnswerGrade& answer) {
            return answer.status == GradeStatus::Missing;
        }))
        return settle_absence(standing);

    StudentGrade grade = ungraded(standing);
    grade.answers = offer.version->answers;
    grade.repairs = offer.version->repairs;
    grade.rejections = offer.version->rejections;
    grade.late = offer.lateness.evidence;
    grade.late_percent = offer.lateness.percent.value_or(0);
    grade.flags = std::move(work.flags);
    if (!offer.lateness.flag.empty()) grade.flags.push_back(offer.lateness.flag);
    if (&offer != &offers.back())
        grade.uncounted =
            "Later changes to the answers did not count. " + offers.back().lateness.evidence;
    grade.hold = why_held(grade, offer, standing);
    return grade;
}

}  // namespace warpschool::classroom
