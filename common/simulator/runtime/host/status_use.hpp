/// @file
/// Tells whether the program looks at the status of the call in progress.
#pragma once

#include <string_view>

#include "simulator/trace/finding.hpp"

namespace warpschool::runtime {

/// True only if the status is certain to be thrown away. The caller's machine code decides; where
/// that cannot be followed, its source does. Call it under the runtime's lock.
bool is_status_dropped(std::string_view call, const trace::Location& location);

}  // namespace warpschool::runtime
