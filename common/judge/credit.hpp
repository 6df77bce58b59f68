/// @file
/// Turns a verdict into an assignment's points.
#pragma once

#include <optional>

#include "course/settings.hpp"
#include "report/result.hpp"

namespace warpschool::judge {

/// The first of right, safe and lesson in which a check failed.
std::optional<report::Aspect> failed_aspect(const report::ExerciseResult& result);

/// The points, to two decimal places, of an answer that first failed in that aspect, or in none.
double points_for(const course::SetExercise& set, std::optional<report::Aspect> failed);

/// Gives a verdict the score and the maximum that an assignment sets. An untouched starter earns
/// nothing.
void award(const course::SetExercise& set, report::ExerciseResult& result);

}  // namespace warpschool::judge
