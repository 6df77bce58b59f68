/// @file
/// Makes the judge's result fit to store, and safe to show to a student.
#pragma once

#include "classroom/results/grade.hpp"

namespace warpschool::classroom {

/// Files are named without their folder, long messages are cut, and no file but the answer's own
/// is quoted, whatever a `#line` in it says.
Verdict verdict_of(report::ExerciseResult result);

/// The same verdict, with these folders taken out of all that it says.
/// @param folders Each with its last slash. One that lies in another must come before it.
Verdict without_folders(Verdict verdict, const std::vector<std::string>& folders);

/// At most `most` bytes of a text, in whole characters, with a mark if it was cut.
std::string shortened(const std::string& text, std::size_t most);

/// The verdict for a failure of ours.
Verdict error_verdict(const std::string& cause);

}  // namespace warpschool::classroom
