/// @file
/// Works out who is in the class, and whose each hand-in is.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "classroom/results/student.hpp"
#include "classroom/sheets/sheet.hpp"
#include "course/term.hpp"

namespace warpschool::classroom {

/// The hand-ins of a folder of results.
struct ClassHandins {
    std::vector<Handin> all{};  ///< Those of this run's download first, then those of earlier ones.
    std::size_t fresh = 0;      ///< How many are of this run's.
    std::vector<std::string> strays{};
};

/// Everyone who gets a row in grades.csv. Those with a hand-in come first.
struct ClassList {
    std::vector<Student> students{};
    std::set<std::string> superseded{};  ///< Earlier hand-ins of those who have a new one.
    std::vector<std::string> notes{};    ///< For the instructor.
    bool knows_class = false;            ///< A sheet has said who is in it, now or earlier.
};

/// @param sheet Read beside `handins.all`; null if this run has none.
/// @param earlier Those who were on the sheets of earlier runs.
/// @throws support::UsageError if the sheet is another class's, or the groups cannot be read.
ClassList list_class(const ClassHandins& handins, const Sheet* sheet, std::vector<Student> earlier,
                     const course::ClassRules& rules, const std::string& encoding);

}  // namespace warpschool::classroom
