/// @file
/// Puts together a copy of a course that stands alone: a workspace, a handout or an autograder.
#pragma once

#include <filesystem>
#include <vector>

#include "course/course.hpp"
#include "course/screening.hpp"
#include "support/file_tree.hpp"

namespace warpschool::course {

/// The .gitignore of a copy. Unlike our own, it lets answers/ be tracked.
inline constexpr const char* kIgnoredByLearners =
    "/build/\n/.cache/\n/.warpschool/\n/compile_commands.json\n/verdict.html\n";

/// Adds course.toml and these exercises, but no solutions and no answers that test the checks. A
/// file goes in only if it is a lesson, starter, manifest, check or baseline, or if one of those
/// includes it, links to it or names it.
/// @param exercises Their `points` and `hints` are written to the copy's manifests, so may differ
///     from the course's.
/// @param screening For a copy that students get. A grader's has none.
/// @return The files that were wanted and left out, with the reasons.
/// @throws support::UsageError if an exercise needs a file that may not go in.
Remarks add_exercises(support::FileTree& tree, const Course& course,
                      const std::vector<Exercise>& exercises, Screening* screening = nullptr);

/// Adds all of a course, solutions too, but nobody's answers or progress.
void add_whole_course(support::FileTree& tree, const Course& course);

/// Adds the manual, which lessons link to.
/// @param sources As toolchain::source_folder() gives it.
void add_manual(support::FileTree& tree, const std::filesystem::path& sources);

/// Adds the launcher, all that it builds the tool from, and the manual.
void add_tool(support::FileTree& tree, const std::filesystem::path& sources);

/// Turns each link to what the tree lacks into plain text. Call it last.
void mend_links(support::FileTree& tree);

}  // namespace warpschool::course
