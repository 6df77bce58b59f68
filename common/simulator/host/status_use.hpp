/// @file
/// Tells whether the program looks at the status of the call in progress.
#pragma once

#include <string_view>

namespace warpschool::host {

/// True only if the status is certain to be thrown away. The caller's machine code decides; where
/// that cannot be followed, its source does.
bool is_status_dropped(std::string_view call);

}  // namespace warpschool::host
