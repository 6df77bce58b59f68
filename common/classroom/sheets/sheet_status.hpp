/// @file
/// Reads the Status column, which in Moodle's worksheet tells of lateness and extensions.
#pragma once

#include <vector>

#include "classroom/results/student.hpp"
#include "classroom/sheets/sheet.hpp"

namespace warpschool::classroom {

/// One for each of the sheet's students. An extension runs to the end of its day, and for ever if
/// its date cannot be read.
std::vector<SheetStatus> statuses_in(const Sheet& sheet);

}  // namespace warpschool::classroom
