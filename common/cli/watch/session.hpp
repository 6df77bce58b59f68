/// @file
/// The learner's loop: read, edit, save, and see the verdict.
#pragma once

#include "course/course.hpp"
#include "course/progress.hpp"
#include "judge/judge.hpp"

namespace warpschool::cli::watch {

/// Takes over the terminal until the learner quits.
/// @throws support::Cancelled on Ctrl-C.
void run_session(const course::Course& course, course::ProgressKeeper& keeper,
                 const course::Exercise& start, const judge::Options& options);

}  // namespace warpschool::cli::watch
