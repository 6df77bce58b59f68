/// @file
/// Lays the pictures out for a terminal.
#pragma once

#include <string>
#include <vector>

#include "report/pictures/picture.hpp"
#include "report/style.hpp"

namespace warpschool::report {

/// Draws a picture within 76 columns, legible without colour.
/// @param lines Those of the same run, which a picture of lanes compares.
std::string render_picture(const Picture& picture, const std::vector<trace::LineCounters>& lines,
                           const Style& style);

}  // namespace warpschool::report
