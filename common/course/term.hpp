/// @file
/// The rules of an assignment that are about a class: lateness, groups and single students.
/// docs/term.md describes them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warpschool::course {

/// What late work costs.
struct LatePolicy {
    double grace_minutes = 0;
    std::optional<double> percent{};          ///< Of the score, taken off once.
    std::optional<double> percent_per_day{};  ///< Of the score, for each day that has begun.
    std::optional<double> max_days{};         ///< Work that is later earns nothing.
    std::optional<double> assume_days{};      ///< For work that is late by an unknown time.

    /// Whether it puts a price on late work. If not, a repository's late commits do not count.
    bool has_price() const { return percent || percent_per_day || max_days; }

    std::int64_t grace_seconds() const { return static_cast<std::int64_t>(60 * grace_minutes); }
};

/// What an instructor has decided about one student, or one group. Times are seconds since 1970.
struct StudentRule {
    std::string who{};                        ///< An id, a login, a name or a group's name.
    std::optional<std::int64_t> due{};        ///< An extension.
    std::optional<std::int64_t> submitted{};  ///< Outranks all other evidence of the time.
    double adjust = 0;                        ///< Points, added after any late penalty.
    std::optional<double> score{};            ///< Takes the place of all else.
    std::string comment{};                    ///< The student sees it.
    std::vector<std::string> choose{};        ///< Paths that settle an ambiguous hand-in.
};

/// Students who hand in together.
struct Group {
    std::string name;
    std::vector<std::string> members;
};

/// All that students must not see of an assignment, besides its seed.
struct ClassRules {
    std::optional<bool> is_group_work{};  ///< Unset if the file does not say.
    std::filesystem::path groups_file{};
    std::vector<Group> groups{};
    std::filesystem::path times_file{};  ///< When work was pushed or uploaded.
    std::vector<StudentRule> students{};
};

}  // namespace warpschool::course
