/// @file
/// Shows an answer's verdict. Lines of source come from the kept copy of the answer.
#pragma once

#include <string>

#include "classroom/results/grade.hpp"

namespace warpschool::classroom {

/// What `check` prints, with its lines left whole.
std::string verdict_text(const AnswerGrade& answer);

/// The same with the source and its pictures, for a page that has report::verdict_style_sheet().
std::string verdict_html(const AnswerGrade& answer);

/// One check's message as plain text, findings included.
std::string message_with_findings(const report::CheckResult& check, const AnswerGrade& answer);

}  // namespace warpschool::classroom
