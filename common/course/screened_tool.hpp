/// @file
/// The tool and its manual, as students get them.
#pragma once

#include <filesystem>

#include "course/screening.hpp"
#include "support/file_tree.hpp"

namespace warpschool::course {

/// Like add_tool(), but with only the learners' pages, and only what passes the screening.
/// @param tree Has the exercises already.
/// @return What was left out, with the reasons.
/// @throws support::UsageError if an exercise or the tool includes a header that was left out.
Remarks add_screened_tool(support::FileTree& tree, const std::filesystem::path& sources,
                          Screening& screening);

}  // namespace warpschool::course
