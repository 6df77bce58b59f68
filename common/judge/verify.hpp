/// @file
/// Proves that an exercise is fit to set.
#pragma once

#include <vector>

#include "judge/judge.hpp"

namespace warpschool::judge {

/// What an exercise is held to.
enum class Standard {
    Sound,       ///< It works: any language, length and form will do.
    HouseStyle,  ///< It also has the form of Warp School's own exercises.
};

/// Examines an exercise's files and lesson, runs its programs, and judges its starter, its solution
/// and its test answers. Safe to call from several threads.
/// @return One entry for each thing that has to be proved.
std::vector<report::CheckResult> verify(const toolchain::Toolchain& tools,
                                        const course::Course& course,
                                        const course::Exercise& exercise, const Options& options,
                                        Standard standard = Standard::Sound);

}  // namespace warpschool::judge
