/// @file
/// Finds the students in a sheet, and whose row is whose hand-in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "classroom/handins/download.hpp"
#include "classroom/sheets/headings.hpp"
#include "classroom/sheets/table.hpp"

namespace warpschool::classroom {

/// A student's row.
struct RosterRow {
    std::size_t row = 0;
    std::string id;  ///< Without Moodle's "Participant".
    std::string name;
    std::vector<std::string> aliases{};   ///< Every id, login and address in the row.
    std::optional<std::size_t> handin{};  ///< An index into the hand-ins.
};

/// A table, understood.
struct Roster {
    std::optional<std::size_t> header{};  ///< The row of headings.
    std::vector<Heading> headings{};      ///< One for each column.
    std::optional<std::size_t> maxima{};  ///< Canvas's row "Points Possible".
    std::optional<std::size_t> id_column{};
    bool from_moodle = false;  ///< Its ids read "Participant 123".
    std::vector<RosterRow> students{};

    /// The columns that have a meaning.
    std::vector<std::size_t> columns(Heading meaning) const;

    /// How many rows have a hand-in.
    std::size_t matched() const;
};

/// Matches by the column that holds the hand-ins' ids, whatever its language, then by names that
/// only one student has, and last by an id inside a folder's name.
Roster read_roster(const Table& table, const std::vector<Handin>& handins);

}  // namespace warpschool::classroom
