#include "classroom/reports/feedback.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/reports/verdict_view.hpp"
#include "classroom/results/verdict.hpp"
#include "classroom/term/student_index.hpp"
#include "course/hidden.hpp"
#include "report/html_page.hpp"
#include "report/html_view.hpp"
#include "report/style.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

using report::html_text;

constexpr const char* kFeedbackStyle =
    "pre { overflow-wrap: anywhere; } main > p { white-space: pre-line; }";

/// Feedback, as a page or as plain text.
class Letter {
public:
    enum class Form { Html, Text };

    explicit Letter(Form form) : is_html_(form == Form::Html) {}

    void heading(const std::string& words) {
        content_ += is_html_ ? "<h2>" + html_text(words) + "</h2>\n"
                             : "== " + report::harmless(words) + "\n\n";
    }

    void paragraph(const std::string& words) {
        if (words.empty()) return;
        content_ += is_html_ ? "<p>" + html_text(words) + "</p>\n"
                             : report::wrap(report::harmless(words), 80) + "\n";
    }

    void block(const std::string& lines, const std::string& as_html) {
        content_ += is_html_ ? as_html : indented(lines);
    }

    void verdict(const AnswerGrade& answer) {
        content_ += is_html_ ? verdict_html(answer) : indented(verdict_text(answer));
    }

    void notes(const char* title, const std::vector<Note>& list) {
        if (list.empty()) return;
        heading(title);
        std::string lines;
        std::string items;
        for (const Note& note : list) {
            lines += note.file + (note.file.empty() ? "" : ": ") + note.text + "\n";
            items += note.file.empty() ? "<li>" : "<li><code>" + html_text(note.file) + "</code>: ";
            items += html_text(note.text) + "</li>\n";
        }
        block(lines, "<ul>\n" + items + "</ul>\n");
    }

    const std::string& content() const { return content_; }

private:
    static std::string indented(const std::string& lines) {
        return report::indent(report::harmless(lines), "  ") + "\n";
    }

    bool is_html_;
    std::string content_;
};

std::string credit_sentence(const course::SetExercise& set, const AnswerGrade& answer) {
    if (answer.status == GradeStatus::GraderError)
        return "The grader failed, which says nothing of your answer.";
    if (!answer.reason.empty() || answer.copy.empty()) return answer.reason;
    if (!answer.verdict.failed) return "It passes every check.";
    if (!set.credit) return "The points are for an answer that passes every check.";
    switch (*answer.verdict.failed) {
        case report::Aspect::Right: return "Points begin with a right result.";
        case report::Aspect::Safe: return "The result is right, but the code is not safe.";
        case report::Aspect::Lesson: break;
    }
    return "It is right and safe, but misses what the exercise teaches.";
}

bool has_hidden_checks(const course::Exercise& exercise) {
    std::error_code missing;
    return std::any_of(std::filesystem::directory_iterator(exercise.checks, missing), {},
                       [](const std::filesystem::path& file) {
                           return course::is_hidden_name(file.filename().native());
                       });
}

std::string what_the_command_does(const course::Exercise& exercise, const AnswerGrade& answer) {
    if (std::ranges::any_of(answer.verdict.checks, is_hidden_failure)) {
        return "Your answer failed a hidden check, which you were not given. This command runs "
               "only "
               "the checks that you have, so it may pass.";
    }
    if (answer.verdict.failed && answer.verdict.compiles() && has_hidden_checks(exercise))
        return "This command runs the checks that you have, on the same inputs. Grading has hidden "
               "ones too.";
    return "This command runs the checks on the same inputs.";
}

void add_answer(const Run& run, AnswerGrade answer, Letter& letter) {
    const course::SetExercise& set = *run.settings.find(answer.exercise);
    letter.heading(answer.exercise + ": " + describe_score(answer.score, answer.max_score));
    letter.paragraph(credit_sentence(set, answer));
    if (answer.copy.empty() || answer.status == GradeStatus::GraderError) return;
    letter.paragraph(fmt::format("{} was graded. {}", answer.candidates.front(),
                                 what_the_command_does(set.exercise, answer)));
    const std::string command =
        check_command(answer, "answers/" + set.exercise.answer.filename().string());
    letter.block(command, report::html_block(command));
    answer.verdict = without_folders(std::move(answer.verdict), run.private_folders);
    letter.verdict(answer);
}

/// How the answers' sum became the score.
std::string reckoning(const StudentGrade& student) {
    std::vector<std::string> sentences;
    if (student.set_score) {
        sentences.push_back(
            fmt::format("Your instructor set the score to {}.", format_score(*student.set_score)));
    } else if (student.score() && student.late_percent > 0) {
        sentences.push_back(
            fmt::format("The answers earn {}, and being late costs {}% of that: {}.",
                        format_score(*student.earned()), format_score(student.late_percent),
                        format_score(student.late_penalty())));
    }
    if (student.adjustment != 0) {
        sentences.push_back(fmt::format("Your instructor {} {}.",
                                        student.adjustment > 0 ? "added" : "took off",
                                        format_score(std::abs(student.adjustment))));
    }
    return support::join(sentences, " ");
}

std::string letter_to(const Run& run, const StudentGrade& student, Letter::Form form) {
    Letter letter(form);
    const std::string score = describe_score(student.score(), student.max_score());
    const std::string who = who_is(student.id, student.name);
    letter.block(who + ": " + score, fmt::format("<p><bdi>{}</bdi>: <strong>{}</strong>, {}.</p>\n",
                                                 html_text(who), score, name_of(student.status())));
    if (!student.group.empty())
        letter.paragraph("This is the work of the group " + student.group + ".");
    if (!student.late.empty()) letter.paragraph("Late. " + student.late);
    letter.paragraph(student.uncounted);
    letter.paragraph(reckoning(student));
    if (!student.score())
        letter.paragraph("Your instructor will look at this before it has a score.");
    if (!student.kept_mark.empty())
        letter.paragraph(
            "Your instructor entered another mark in the gradebook, and that one counts.");
    if (!student.comment.empty()) letter.paragraph("From your instructor: " + student.comment);
    letter.notes("What could not be used", student.rejections);
    for (const AnswerGrade& answer : student.answers) add_answer(run, answer, letter);
    letter.notes("What was mended, at no cost", student.repairs);
    return letter.content();
}

std::string outcome_in_brief(const AnswerGrade& answer) {
    if (answer.copy.empty()) return ", no answer";
    if (answer.is_untouched) return ", the starter unchanged";
    if (!answer.verdict.compiles()) return ", does not compile";
    for (const report::CheckResult& check : answer.verdict.checks) {
        if (check.status == report::Status::Failed)
            return fmt::format(", fails the {}check {}", is_hidden_failure(check) ? "hidden " : "",
                               check.name);
    }
    return "";
}

}  // namespace

std::string feedback_page(const Run& run, const StudentGrade& student) {
    return report::html_page("Feedback: " + run.title(),
                             letter_to(run, student, Letter::Form::Html),
                             report::verdict_style_sheet() + kFeedbackStyle);
}

std::string feedback_text(const Run& run, const StudentGrade& student) {
    return "Feedback: " + report::harmless(run.title()) + "\n\n" +
           letter_to(run, student, Letter::Form::Text);
}

std::string feedback_line(const StudentGrade& student) {
    std::string line = "Score: " + describe_score(student.score(), student.max_score()) + ".";
    for (const AnswerGrade& answer : student.answers) {
        line +=
            fmt::format(" {}: {}{}.", answer.exercise,
                        describe_score(answer.score, answer.max_score), outcome_in_brief(answer));
    }
    for (const std::string& more : {reckoning(student), student.comment}) {
        if (!more.empty()) line += " " + more;
    }
    line = support::replace_all(support::replace_all(report::harmless(line), "&", "&amp;"), "<",
                                "&lt;");
    return support::replace_all(line, "\n", " ");
}

}  // namespace warpschool::classroom
