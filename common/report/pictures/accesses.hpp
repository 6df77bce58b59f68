/// @file
/// Pictures of one warp's access: its sectors, or its banks.
#pragma once

#include "report/pictures/figure.hpp"

namespace warpschool::report {

/// Its banks if it is of shared memory, and otherwise its sectors.
Figure figure_of_access(const trace::AccessSample& sample);

}  // namespace warpschool::report
