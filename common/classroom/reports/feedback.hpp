/// @file
/// What one student is told. It says nothing of any other, and shows no folder of the instructor's.
#pragma once

#include <string>

#include "classroom/reports/run.hpp"

namespace warpschool::classroom {

std::string feedback_page(const Run& run, const StudentGrade& student);

/// The same as plain text, which has no pictures but the terminal's.
std::string feedback_text(const Run& run, const StudentGrade& student);

/// The same in a line of HTML, for a gradebook's column of comments.
std::string feedback_line(const StudentGrade& student);

}  // namespace warpschool::classroom
