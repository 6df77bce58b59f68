/// @file
/// Examines the Markdown of an exercise.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "course/course.hpp"

namespace warpschool::judge {

/// The files that a page links to.
std::vector<std::filesystem::path> local_links(const std::filesystem::path& page);

/// The links of the lesson and of the solution's page that lead nowhere.
std::vector<std::string> broken_links(const course::Exercise& exercise);

/// Whether a text has a phrase, however either is spaced or wrapped.
bool mentions(std::string_view text, std::string_view phrase);

/// The check in the lesson's sentence "The starter fails `name`"; empty if there is none.
std::string check_that_starter_fails(std::string_view lesson);

}  // namespace warpschool::judge
