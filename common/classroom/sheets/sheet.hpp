/// @file
/// A file with a row for each student, however it was saved.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "classroom/sheets/roster.hpp"
#include "support/encoding.hpp"

namespace warpschool::classroom {

/// A gradebook, a roster, a list of groups or a list of times.
struct Sheet {
    std::string name;           ///< The file's, for messages.
    support::Decoded saved_as;  ///< Without its text, which the table has.
    Table table{"", ','};
    Roster roster{};
    std::vector<std::string> notes{};  ///< What its owner should be told.

    /// A column's heading; empty if there is no row of headings.
    std::string heading(std::size_t column) const;

    /// A student's cell in the first column of that meaning; empty if there is none.
    std::string cell(const RosterRow& student, Heading meaning) const;
};

/// @param encoding As for read_text().
/// @throws support::UsageError if it cannot be read, has no students, or has lost their ids.
Sheet read_sheet(const std::filesystem::path& file, const std::vector<Handin>& handins,
                 const std::string& encoding);

}  // namespace warpschool::classroom
