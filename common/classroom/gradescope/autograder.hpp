/// @file
/// An autograder for Gradescope: the zip, what it needs, and the results that it writes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "classroom/grader.hpp"
#include "course/settings.hpp"
#include "support/file_tree.hpp"
#include "toolchain/toolchain.hpp"

namespace warpschool::classroom {

/// The files of an autograder: its two scripts, the tool's source and the exercises' checks.
/// @param options What run_autograder adds to `warpschool gradescope`, such as "--sandbox=none".
support::FileTree autograder_files(const toolchain::Installation& installation,
                                   const course::Course& course, const course::Settings& settings,
                                   const std::vector<std::string>& options);

/// A zip archive of the files. The same files give the same bytes.
std::string zip_of(const support::FileTree& tree);

/// What judging one exercise takes.
struct ContainerNeeds {
    std::string exercise;
    std::uint64_t memory_bytes = 0;  ///< The peak, of all processes together.
    double processor_seconds = 0;
};

/// Judges the exercise's solution, or its starter if the course has none, and watches.
/// @throws support::UsageError if the solution fails, support::Fault if it cannot be judged.
ContainerNeeds measure_needs(const toolchain::Toolchain& tools, const course::Exercise& exercise);

/// Which container and timeout to choose, for the instructor.
std::string advise_on_container(const std::vector<ContainerNeeds>& all_needs);

/// Grades the files that one student uploaded, and writes no report.
StudentGrade grade_submission(const Grading& grading, const std::filesystem::path& folder);

/// The text of results.json. No answer may be a grader error.
std::string gradescope_results(const StudentGrade& grade, double seconds);

}  // namespace warpschool::classroom
