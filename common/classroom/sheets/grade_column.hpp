/// @file
/// Finds the column of a sheet that is this assignment's.
#pragma once

#include <optional>
#include <string>

#include "classroom/results/records.hpp"
#include "classroom/sheets/sheet.hpp"
#include "course/settings.hpp"

namespace warpschool::classroom {

/// Where the scores go.
struct GradeColumn {
    std::optional<std::size_t> place{};    ///< None if it has to be added.
    std::optional<std::size_t> maximum{};  ///< The column that holds its maximum, in every row.
    std::string passed_over{};             ///< The heading of another assignment's column.
};

/// @param asked The heading that the instructor gave; empty to find it.
/// @throws support::UsageError if it could be any of several.
GradeColumn find_grade_column(const Sheet& sheet, const course::Settings& settings,
                              const std::string& asked, const MarkLedger& marks);

/// A heading as it is compared, without what a platform adds to it.
std::string column_key(const std::string& heading);

/// Whether a cell holds no mark.
bool is_blank(const std::string& cell);

/// Whether a cell holds Canvas's mark for a student who is excused.
bool is_excused(const std::string& cell);

}  // namespace warpschool::classroom
