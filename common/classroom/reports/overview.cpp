#include "classroom/reports/overview.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "classroom/term/student_index.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

constexpr std::size_t kMostLinesInSummary = 20;

/// Why a hand-in that has a score has nothing for an answer, or nothing at all.
std::string why_nothing(const StudentGrade& student) {
    std::vector<std::string> causes;
    for (const AnswerGrade& answer : student.answers) {
        if (!answer.reason.empty()) {
            causes.push_back(answer.reason);
        } else if (student.score() == 0 && answer.verdict.failed) {
            causes.push_back(fmt::format("{} {}.", answer.exercise, answer.verdict.mistake));
        }
    }
    if (student.late_percent == 100) causes.emplace_back("It is too late to earn anything.");
    return support::join(causes, " ");
}

std::string summary_list(const char* heading, std::vector<std::string> lines, bool whole = false) {
    if (lines.empty()) return "";
    if (const std::size_t count = lines.size(); count > kMostLinesInSummary && !whole) {
        lines.resize(kMostLinesInSummary);
        lines.push_back(fmt::format("and {} more, on the class page", count - kMostLinesInSummary));
    }
    for (std::string& line : lines) std::replace(line.begin(), line.end(), '\n', ' ');
    return fmt::format("\n{}:\n  {}\n", heading, support::join(lines, "\n  "));
}

}  // namespace

void Overview::add(const StudentGrade& student, bool is_first_author) {
    const std::size_t place = students.size();
    const auto say = [place](Remarks& remarks, const std::string& text) {
        if (!text.empty()) remarks[text].push_back(place);
    };
    students.push_back({student.id, student.name, student.status(), student.score()});
    if (!student.score()) say(undecided, student.reason());
    if (student.status() == GradeStatus::Missing) absent.push_back(place);
    if (student.status() == GradeStatus::Graded && !student.set_score)
        say(zeros, why_nothing(student));
    if (!student.kept_mark.empty()) {
        say(kept_marks, fmt::format("The sheet keeps {}. The score here is {}.", student.kept_mark,
                                    describe_score(student.score(), student.max_score())));
    }
    say(late, student.late + (student.late_penalty() > 0
                                  ? " It costs " + format_score(student.late_percent) + "%."
                                  : ""));
    say(late, student.uncounted);
    for (const std::string& flag : student.flags) say(flagged, flag);
    if (student.score() && !student.rejections.empty())
        say(flagged, describe_rejection(student.rejections.front()));
    if (student.score() > student.max_score())
        say(flagged, "The score is above the maximum, which Moodle refuses.");

    for (const AnswerGrade& answer : student.answers) {
        if (answer.status != GradeStatus::Graded) continue;
        Answers& all = answers[answer.exercise];
        ++all.graded;
        if (answer.verdict.failed) {
            say(all.by_mistake,
                answer.is_untouched ? "is the starter, unchanged" : answer.verdict.mistake);
        } else {
            ++all.passed;
        }
        if (is_first_author && !answer.is_untouched)
            all.by_copy.try_emplace(answer.copy, Copy{answer.key})
                .first->second.authors.push_back(place);
    }
}

std::size_t Overview::count(GradeStatus status) const {
    return std::count_if(students.begin(), students.end(),
                         [status](const Line& line) { return line.status == status; });
}

std::string Overview::who(std::size_t student) const {
    return who_is(students[student].id, students[student].name);
}

std::vector<std::pair<const char*, const Overview::Remarks*>> Overview::lists() const {
    return {{"For a person to decide", &undecided},
            {"Marks that we did not write, and kept", &kept_marks},
            {"Worth a look", &flagged},
            {"Handed in, and earned nothing for an answer", &zeros},
            {"Late hand-ins", &late}};
}

std::vector<double> Overview::graded_scores() const {
    std::vector<double> scores;
    for (const Line& line : students) {
        if (line.status == GradeStatus::Graded) scores.push_back(*line.score);
    }
    std::sort(scores.begin(), scores.end());
    return scores;
}

std::string Overview::headline(const Run& run) const {
    std::vector<std::string> counts;
    for (const GradeStatus status : {GradeStatus::Graded, GradeStatus::Missing, GradeStatus::Held,
                                     GradeStatus::Ambiguous, GradeStatus::GraderError}) {
        if (count(status) > 0)
            counts.push_back(
                fmt::format("{} {}", support::with_commas(count(status)), name_of(status)));
    }
    std::string text =
        support::count_of(students.size(), "student") + ": " + support::join(counts, ", ") + ".";
    if (const std::vector<double> scores = graded_scores(); !scores.empty()) {
        const std::size_t size = scores.size();
        text += fmt::format(" Of those graded, the mean is {} and the median {}, out of {}.",
                            format_score(std::accumulate(scores.begin(), scores.end(), 0.0) / size),
                            format_score((scores[(size - 1) / 2] + scores[size / 2]) / 2),
                            run.settings.max_score());
    }
    return text + fmt::format(" The seed is {}.", run.options.seed);
}

std::string class_summary(const Run& run, const Overview& overview) {
    const auto names = [&overview](const Overview::Students& students) {
        std::vector<std::string> lines;
        for (const std::size_t student : students) lines.push_back(overview.who(student));
        return lines;
    };
    std::string text = overview.headline(run) + "\n";
    for (const auto& [heading, remarks] : overview.lists()) {
        std::vector<std::string> lines;
        for (const auto& [remark, students] : *remarks)
            lines.push_back(support::join(names(students), ", ") + ": " + remark);
        std::sort(lines.begin(), lines.end());
        text += summary_list(heading, std::move(lines),
                             remarks != &overview.late && remarks != &overview.zeros);
    }
    return text + summary_list("Handed in nothing", names(overview.absent)) +
           summary_list("Handed in, but not on the sheet", names(overview.unmatched)) +
           summary_list("Files that belong to no student", overview.strays) +
           summary_list("Note", overview.notes, true);
}

}  // namespace warpschool::classroom
