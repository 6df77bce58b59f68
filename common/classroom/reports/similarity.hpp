/// @file
/// Pairs of answers that are nearly the same, and the pages that show them side by side.
#pragma once

#include <filesystem>
#include <functional>

#include "classroom/reports/overview.hpp"
#include "classroom/results/store.hpp"

namespace warpschool::classroom {

/// Gives the compiled features of one of the course's own files.
using CourseFeatures =
    std::function<Features(const course::Exercise&, const std::filesystem::path&)>;

/// Fills the overview's `pairs`, once every student is in it, and writes their pages into `drafts`.
void compare_answers(const Run& run, const Store& store, const CourseFeatures& compile,
                     const std::filesystem::path& drafts, Overview& overview);

}  // namespace warpschool::classroom
