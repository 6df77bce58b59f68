/// @file
/// A member of the class, who may have a hand-in, a share in one, or none.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpschool::classroom {

/// What a sheet's Status column says of a student.
struct SheetStatus {
    std::string text{};
    bool has_submitted = false;  ///< Or has a draft.
    bool is_late = false;
    std::int64_t late_seconds = 0;    ///< 0 if it does not say.
    std::int64_t extended_until = 0;  ///< 0 if it gives no extension.
};

/// One row of grades.csv.
struct Student {
    std::string id{};  ///< That of their own hand-in, or else the sheet's.
    std::string name{};
    std::string row_id{};  ///< The sheet's id for them; empty if they have been on no sheet.
    std::vector<std::string> aliases{};  ///< Their other ids, logins and addresses.
    std::string group{};
    std::string handin{};       ///< Its id; empty if they have none.
    bool shares = false;        ///< The hand-in is their group's.
    std::string participant{};  ///< Their number in a Moodle assignment.
    SheetStatus status{};

    /// @name Not kept between runs
    /// @{
    std::vector<std::size_t> rows{};  ///< Their places among the students of this run's sheet.
    std::string doubt{};              ///< Why they may have handed in, although nothing is theirs.
    /// @}
};

}  // namespace warpschool::classroom
