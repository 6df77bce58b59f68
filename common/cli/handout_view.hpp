/// @file
/// Tells an instructor what a handout ships, and what it holds back.
#pragma once

#include <cstddef>
#include <string>

#include "course/handout.hpp"
#include "report/style.hpp"

namespace warpschool::cli {

/// @param other_exercises How many of the course's are not handed out.
std::string render_handout(const course::Handout& handout, std::size_t other_exercises,
                           const report::Style& style);

}  // namespace warpschool::cli
