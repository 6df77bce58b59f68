/// @file
/// The steps that several commands have in common.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "course/course.hpp"
#include "course/progress.hpp"
#include "course/settings.hpp"
#include "report/result.hpp"

namespace warpschool::cli {

/// Some of a course's exercises.
using Selection = std::vector<const course::Exercise*>;

/// The course that --course names, or the one above the working directory, or else that of the
/// checkout whose launcher started us.
course::Course open_course(const Arguments& arguments);

/// Whether open_course() has anywhere to look.
bool has_course(const Arguments& arguments);

/// Writes the course's compile_commands.json, if it can. Nothing else depends on that file.
void refresh_compile_commands(const course::Course& course);

/// @throws support::UsageError if the course has none.
Selection every_exercise(const course::Course& course);

/// Those that the operands name, or all if there are no operands.
Selection named_exercises(const course::Course& course, const Arguments& arguments);

/// The one exercise that the operand means. A chapter means its first unsolved exercise, and no
/// operand the one that `watch` is on.
const course::Exercise& chosen_exercise(const course::Course& course, const Arguments& arguments);

/// Makes sure that there is an answer, and tells of a starter that was copied or has been edited.
/// @return The answer, or the starter if there is no answer and none can be written.
const std::filesystem::path& ready_answer(const course::Course& course,
                                          const course::Exercise& exercise,
                                          course::ProgressKeeper& keeper, support::Runner& runner);

/// @throws support::UsageError if the course comes without it.
const std::filesystem::path& solution_of(const course::Exercise& exercise);

/// Records the verdict on a learner's answer, unless it is no verdict.
void record_verdict(course::ProgressKeeper& keeper, const report::ExerciseResult& result);

/// What the command line asks of the judge. With no --seed, the seed is new.
judge::Options judging_options(const Arguments& arguments);

/// The two options that set an assignment.
inline constexpr OwnOption kExercisesOption{"--exercises", "ID,...", "Exercises or chapters"};
inline constexpr OwnOption kSettingsOption{"--settings", "FILE",
                                           "A TOML file of exercises, points and credit"};

/// The values of one of the command's own options, which may be repeated or joined by commas.
std::vector<std::string> listed_for(const Arguments& arguments, const std::string& option);

/// The assignment that those options set. --exercises takes the place of the file's list.
course::Settings chosen_settings(const course::Course& course, const Arguments& arguments);

/// Refuses now an option's output file that would fail, or destroy a source, after a long run.
void require_place_for(const std::string& option, const std::filesystem::path& file);

/// Shows one more hint from now on. @return How many are shown.
unsigned reveal_hint(course::ProgressKeeper& keeper, const course::Exercise& exercise);

}  // namespace warpschool::cli
