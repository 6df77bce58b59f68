/// @file
/// Whether one version of a hand-in was late for one student, and what that costs.
#pragma once

#include <optional>
#include <string>

#include "classroom/results/student.hpp"
#include "classroom/results/work.hpp"
#include "course/settings.hpp"

namespace warpschool::classroom {

/// A student, and all that decides their score besides the verdicts.
struct Standing {
    const Student& student;
    const course::StudentRule& rule;
    const course::Settings& settings;
    std::int64_t now = 0;
    /// The class's files all came to this disk at once, so their dates are a copy's.
    bool files_were_copied = false;
};

/// What the evidence says.
struct Lateness {
    std::string evidence{};  ///< Empty if it was in time.
    /// What it costs; none if that depends on a time that is not known.
    std::optional<double> percent = 0;
    std::string flag{};  ///< For the instructor, if the evidence is weak.
};

Lateness lateness_of(const Version& version, const Work& work, const Standing& standing);

}  // namespace warpschool::classroom
