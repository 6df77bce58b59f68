/// @file
/// Decides what students may have, and keeps the reasons.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "course/absent_rows.hpp"
#include "course/course.hpp"
#include "course/known_answers.hpp"

namespace warpschool::course {

/// A clause about each of some files, by their paths in the course, such as "is a test answer".
using Remarks = std::map<std::filesystem::path, std::string>;

/// Every file of a handout goes through this.
class Screening {
public:
    /// @param sources As toolchain::source_folder() gives it. The manual speaks of its exercises.
    Screening(const Course& course, const std::vector<Exercise>& handed_out,
              const std::filesystem::path& sources);

    /// Whether a path has a hidden name in it. The names of chapters, exercises and starters are
    /// not the instructor's way to hide anything, so they do not count.
    bool is_hidden(const std::filesystem::path& place) const;

    /// Why students may not have a file, as a clause.
    /// @param source Where it lies, which may be a symbolic link.
    std::optional<std::string> objection(const std::filesystem::path& place,
                                         const std::filesystem::path& source,
                                         const std::string& content);

    /// A page of Markdown as students get it.
    std::string revised_page(const std::filesystem::path& place, const std::string& page);

    /// What the instructor should know of files that are let through.
    const Remarks& notes() const { return notes_; }

private:
    void note(const std::filesystem::path& place, const std::string& clause);
    std::filesystem::path place_of(const std::filesystem::path& file) const;
    const Exercise* exercise_taught_by(const std::filesystem::path& place) const;

    const Course& course_;
    KnownAnswers answers_;
    Attendance attendance_;
    std::set<std::filesystem::path> course_places_;
    Remarks notes_;
};

}  // namespace warpschool::course
