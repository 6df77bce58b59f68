/// @file
/// Reads the description of a copy in three dimensions.
#pragma once

#include "simulator/runtime/runtime.hpp"

namespace warpschool::runtime {

/// Its two sides, which are not resolved yet, and its extent in bytes.
Copy box_of(Runtime& runtime, const cudaMemcpy3DParms& copy);

}  // namespace warpschool::runtime
