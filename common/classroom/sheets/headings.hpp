/// @file
/// What the headings of gradebooks and rosters mean.
#pragma once

#include <string>
#include <string_view>

namespace warpschool::classroom {

/// What a column holds.
enum class Heading {
    Unknown,
    Id,
    OtherId,  ///< A login or an address.
    Name,
    NamePart,
    Status,
    Grade,
    Maximum,
    Group,
    Comments,
    Time,  ///< Of a push or an upload.
    Commit,
    Other,  ///< Known, and of no use to us.
};

Heading meaning_of(std::string_view heading);

/// "Homework 1" for Canvas's "Homework 1 (345)" and Blackboard's "Homework 1 [Total Pts: 10] |345".
/// Empty for a heading that is neither.
std::string assignment_in(std::string_view text);

}  // namespace warpschool::classroom
