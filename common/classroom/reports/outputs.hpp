/// @file
/// Puts a run's reports in the place of the last run's, and loses nothing that a person changed.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "classroom/results/store.hpp"

namespace warpschool::classroom {

/// Moves every file of `drafts` into the folder of results, and removes the pages and zips that
/// this run no longer makes. A file that is not as we wrote it stays if we have nothing new to say
/// in it, and is otherwise moved to `edited/`.
/// @return A sentence on each file that was moved there.
std::vector<std::string> publish_reports(const std::filesystem::path& drafts, const Store& store);

}  // namespace warpschool::classroom
