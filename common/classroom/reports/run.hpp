/// @file
/// What every report says of the run as a whole.
#pragma once

#include <string>
#include <vector>

#include "classroom/results/grade.hpp"
#include "course/settings.hpp"
#include "judge/judge.hpp"

namespace warpschool::classroom {

/// A run of `grade`.
struct Run {
    const course::Settings& settings;
    const judge::Options& options;
    /// Those of the instructor's that a verdict may name, each with its last slash, the longest
    /// first.
    std::vector<std::string> private_folders;

    /// The assignment's title, or else its exercises.
    std::string title() const;
};

/// The command that judges a file as an answer was judged; empty if nothing was.
std::string check_command(const AnswerGrade& answer, const std::string& file);

/// Where a student's page is, from the folder of results. No two ids share one, in any letter case.
std::string feedback_path(const std::string& id);

/// "7.5 of 10", or "no score".
std::string describe_score(std::optional<double> score, double max_score);

}  // namespace warpschool::classroom
