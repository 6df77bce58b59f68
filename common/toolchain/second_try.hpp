/// @file
/// What a failed build may only have lacked. Asking for it always would slow every build.
#pragma once

#include <string_view>

#include "toolchain/build.hpp"

namespace warpschool::toolchain {

/// Adds -rdc=true if a kernel launches one, or else C++20 if the errors may be of C++17's making.
/// What the request sets for itself stays.
/// @return Whether it changed anything, so that another try may succeed.
bool amend_for_second_try(CudaBuild& request, std::string_view diagnostics);

}  // namespace warpschool::toolchain
