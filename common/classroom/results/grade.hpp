/// @file
/// What grading says of one student. Every file that `grade` writes is drawn from it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classroom/handins/note.hpp"
#include "classroom/likeness/features.hpp"
#include "report/result.hpp"

namespace warpschool::classroom {

/// How far grading came. A student's status is the last in this list that any answer has.
enum class GradeStatus {
    Missing,      ///< Nothing was handed in.
    Graded,       ///< Also if the file does not compile.
    Held,         ///< A score might be wrong or unfair, so a person must look.
    Ambiguous,    ///< Candidates differ, and a person must choose.
    GraderError,  ///< Our fault or the machine's.
};

/// "missing", "graded", "held", "ambiguous" or "grader-error".
std::string_view name_of(GradeStatus status);

/// A verdict as the first release stored it, which cannot be turned back into data.
struct RenderedVerdict {
    std::string text;
    std::string html;
};

/// The judge's word on one file, as it is stored. It knows nothing of students or points.
/// reports/verdict_view.hpp shows it.
struct Verdict {
    report::Status status = report::Status::Error;
    std::optional<report::Aspect> failed{};     ///< The first aspect in which a check failed.
    std::vector<report::CheckResult> checks{};  ///< They name files without a folder.
    std::string mistake{};  ///< The first thing wrong, in words that others who did it share.
    Features compiled{};    ///< For comparing answers.
    std::optional<RenderedVerdict> rendered{};

    bool compiles() const { return !checks.empty() && checks[0].status == report::Status::Passed; }
};

/// Whether it failed on a case that students were not given.
bool is_hidden_failure(const report::CheckResult& check);

/// One student's answer to one exercise.
struct AnswerGrade {
    std::string exercise;
    GradeStatus status = GradeStatus::Missing;
    std::optional<double> score{};  ///< None if it is held or ambiguous, or after an error.
    double max_score = 0;
    std::string reason{};                   ///< Why it was not graded, or earns nothing.
    std::vector<std::string> candidates{};  ///< Paths in the hand-in: one, unless it is ambiguous.
    std::string copy{};                     ///< The mended file that was judged.
    std::string key{};                      ///< Names the stored verdict.
    std::string judged_with{};      ///< The options of `check` that the verdict was made with.
    bool is_untouched = false;      ///< It is the starter.
    bool lies_with_lesson = false;  ///< As in Candidate.
    std::string copy_hash{};        ///< Of the copy's folder, when it was made.
    std::string doubt{};            ///< As in Candidate.
    Verdict verdict{};              ///< With no checks, if nothing was judged.
};

/// One student's hand-in, graded.
struct StudentGrade {
    std::string id;
    std::string name;
    std::string late{};  ///< The evidence, if it was late.
    std::vector<Note> repairs{};
    std::vector<Note> rejections{};
    std::vector<AnswerGrade> answers{};  ///< One for each exercise, in the order of the settings.
    std::string group{};                 ///< Whose hand-in it is, if it is shared.
    std::string hold{};                  ///< Why there is no score. It is for the instructor alone.
    std::optional<double> set_score{};   ///< The instructor's, in place of the answers' sum.
    double late_percent = 0;             ///< Taken off the answers' sum.
    double adjustment = 0;               ///< Added last.
    std::string comment{};               ///< The instructor's.
    std::string uncounted{};  ///< Says so if a repository has later work that did not count.
    std::string kept_mark{};  ///< A mark in the sheet that is not ours, and differs from ours.
    std::vector<std::string> flags{};  ///< What the instructor should look at. Not for the student.

    GradeStatus status() const;
    /// The answers' sum; none if any has no score.
    std::optional<double> earned() const;
    /// The points that lateness costs.
    double late_penalty() const;
    std::optional<double> score() const;
    double max_score() const;
    /// Why there is no score, or why an answer earns nothing without being judged wrong.
    std::string reason() const;
};

/// A score with no more decimals than it needs: "7.5".
std::string format_score(double score);

}  // namespace warpschool::classroom
