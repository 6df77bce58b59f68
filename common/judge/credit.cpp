#include "judge/credit.hpp"

#include <cmath>

#include "support/files.hpp"
#include "support/tokens.hpp"

namespace warpschool::judge {

std::optional<report::Aspect> failed_aspect(const report::ExerciseResult& result) {
    std::optional<report::Aspect> first;
    for (const report::CheckResult& check : result.checks) {
        if (check.status == report::Status::Failed && (!first || check.aspect < *first))
            first = check.aspect;
    }
    return first;
}

double points_for(const course::SetExercise& set, std::optional<report::Aspect> failed) {
    if (!failed) return set.exercise.points;
    // An empty function is perfectly safe, so nothing counts until the answer is right.
    if (!set.credit || failed == report::Aspect::Right) return 0;
    const auto& [right, safe, lesson] = *set.credit;
    const double earned = right + (failed == report::Aspect::Lesson ? safe : 0);
    return std::round(100.0 * set.exercise.points * earned / (right + safe + lesson)) / 100;
}

void award(const course::SetExercise& set, report::ExerciseResult& result) {
    result.max_score = set.exercise.points;
    if (!result.score) return;
    const bool untouched = support::bare_code(support::read_file(result.file)) ==
                           support::bare_code(support::read_file(set.exercise.starter));
    result.score = untouched ? 0 : points_for(set, failed_aspect(result));
}

}  // namespace warpschool::judge
