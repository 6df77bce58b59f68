/// @file
/// The learner's own files, in answers/. Nothing here ever loses one.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "course/course.hpp"
#include "course/progress.hpp"
#include "support/process.hpp"

namespace warpschool::course {

/// Copies the starter to the answer, unless there is one. @return Whether it did.
/// @throws support::Fault if the answer cannot be written.
bool ensure_answer(const Exercise& exercise, ProgressKeeper& keeper);

/// Makes the answer the starter again, and the exercise unsolved.
/// @return Where the old answer is kept; std::nullopt if it held no work.
std::optional<std::filesystem::path> reset_answer(const Course& course, const Exercise& exercise);

/// What to tell someone who has edited the starter instead of their answer; empty if nobody has.
std::string edited_starter_notice(const Course& course, const Exercise& exercise,
                                  support::Runner& runner);

}  // namespace warpschool::course
