/// @file
/// The repository that an instructor gives to students.
#pragma once

#include <filesystem>
#include <optional>

#include "course/screening.hpp"
#include "course/settings.hpp"
#include "support/file_tree.hpp"

namespace warpschool::course {

/// What students get, and an account of it for the instructor.
struct Handout {
    /// The exercises as they are set, the tool, the learners' pages, a README and a workflow.
    support::FileTree files;
    Remarks held_back;  ///< Files and whole folders, with the reasons.
    Remarks notes;      ///< On files that are handed out.
};

/// @param sources As toolchain::source_folder() gives it.
/// @throws support::UsageError if an exercise needs a file that students may not have.
Handout make_handout(const Course& course, Settings settings, const std::filesystem::path& sources);

/// The assignment that a course was handed out for; std::nullopt if it is no handout.
std::optional<Settings> handout_settings(const Course& course);

}  // namespace warpschool::course
