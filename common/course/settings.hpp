/// @file
/// An assignment: the TOML file in which an instructor sets work. docs/assignments.md describes it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "course/course.hpp"
#include "course/term.hpp"

namespace warpschool::course {

/// The format of the file.
inline constexpr int kSettingsVersion = 1;

/// The weights of the three things that are graded. Only their proportions matter.
struct Credit {
    double right = 0;
    double safe = 0;    ///< Earned only by an answer that is right.
    double lesson = 0;  ///< Earned only by one that is right and safe.
};

/// An exercise as it is set.
struct SetExercise {
    Exercise exercise;               ///< With the assignment's points.
    std::optional<Credit> credit{};  ///< Without it, an answer earns all the points or none.
};

/// What an instructor has decided about one assignment.
struct Settings {
    std::string title{};  ///< May be empty.
    std::vector<SetExercise> exercises{};
    bool hints = true;
    std::optional<std::uint64_t> seed{};  ///< For grading. Students are not given it.
    std::optional<std::int64_t> due{};    ///< In seconds since 1970, UTC.
    LatePolicy late{};
    ClassRules rules{};

    /// The sum of the exercises' points.
    int max_score() const;

    /// Null if that exercise is not set.
    const SetExercise* find(std::string_view id) const;
};

/// Reads an assignment.
/// @param names Ids and chapters that take the place of the file's `exercises`, if there are any.
/// @param encoding For a file that is not Unicode; empty for Windows-1252.
/// @throws support::UsageError with the file, the line and the cause.
Settings read_settings(const std::filesystem::path& file, const Course& course,
                       const std::vector<std::string>& names = {},
                       const std::string& encoding = {});

/// The assignment of those ids and chapters, with the course's points and no partial credit.
Settings default_settings(const Course& course, const std::vector<std::string>& names);

/// A file that read_settings() reads back as the same, but without `rules`, which name students.
std::string to_toml(const Settings& settings);

}  // namespace warpschool::course
