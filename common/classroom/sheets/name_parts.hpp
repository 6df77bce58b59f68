/// @file
/// Finds a student's id or login inside a longer name, such as "2026101_Ann" or "lab-2-ann".
#pragma once

#include <map>
#include <string>
#include <vector>

namespace warpschool::classroom {

/// What one student is known by.
struct Keys {
    std::vector<std::string> ids;  ///< With logins and addresses.
    std::string name{};
};

/// A name that could be either of two students' is nobody's.
/// @return The place in `students` for each place in `names` that has one.
std::map<std::size_t, std::size_t> owners_of(const std::vector<std::string>& names,
                                             const std::vector<Keys>& students);

}  // namespace warpschool::classroom
