/// @file
/// The form of Warp School's own exercises. An instructor's need not have it.
#pragma once

#include <string>
#include <vector>

#include "course/course.hpp"

namespace warpschool::judge {

/// Where an exercise departs from it: in its lesson's length and parts, its hints, its gaps' words
/// and the pages beside it.
/// @param signatures Of the functions that the checks call, which the lesson must give.
std::vector<std::string> house_style_problems(const course::Course& course,
                                              const course::Exercise& exercise,
                                              const std::vector<std::string>& signatures);

}  // namespace warpschool::judge
