/// @file
/// The rule for which of an exercise's files students never get.
#pragma once

#include <string>
#include <string_view>

#include "support/text.hpp"

namespace warpschool::course {

/// Whether a name has `hidden` anywhere in it, in any case. Give it a file's name, or its path from
/// the exercise's own folder. Never give it a whole path: an exercise's id may have that word too.
inline bool is_hidden_name(std::string_view file_name) {
    return support::lower_case(file_name).find("hidden") != std::string::npos;
}

}  // namespace warpschool::course
