/// @file
/// Turns verdicts into one student's score, by the term's rules.
#pragma once

#include "classroom/term/lateness.hpp"

namespace warpschool::classroom {

/// @param work With its verdicts and their scores.
StudentGrade settle(Work work, const Standing& standing);

/// For a student who has no hand-in.
StudentGrade settle_absence(const Standing& standing);

/// An answer to each exercise, all in one state.
std::vector<AnswerGrade> blank_answers(const course::Settings& settings, GradeStatus status,
                                       const std::string& reason);

}  // namespace warpschool::classroom
