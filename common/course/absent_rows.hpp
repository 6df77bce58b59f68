/// @file
/// Takes the exercises that are not handed out from the tables and lists of a page.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace warpschool::course {

/// The ids of the exercises that a handout has, and of the others that its pages may speak of.
struct Attendance {
    std::set<std::string> present;
    std::set<std::string> absent;
};

/// A page without its rows about absent exercises, and without the tables that this empties.
///
/// A row is about the exercise that it starts with. In a chapter's page that is the first which it
/// names anywhere, and a list's items count as rows. A cell that only lists exercises loses the
/// absent ones. In the manual, a row that links to one in any other way goes too.
/// @param place The page's path in the course.
std::string without_absent_rows(const std::filesystem::path& place, const std::string& page,
                                const Attendance& attendance);

}  // namespace warpschool::course
