/// @file
/// Makes a student's source file what its author saw in their editor.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpschool::classroom {

/// A source as UTF-8 with LF line ends. Every line keeps its number.
struct MendedSource {
    std::string text;
    std::vector<std::string> repairs;  ///< What was done, such as "converted from UTF-16LE".
    std::string doubt;                 ///< Why its code may have been misread; empty if it was not.
};

/// In comments and strings, the only stand-in that is replaced is the non-breaking space.
/// @param encoding As for read_text().
MendedSource mend_source(std::string_view bytes, const std::string& encoding = {});

}  // namespace warpschool::classroom
