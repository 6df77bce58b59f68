/// @file
/// Names the options that a program needs, and that its command line lacks.
#pragma once

#include <string>
#include <string_view>

#include "toolchain/build.hpp"

namespace warpschool::toolchain {

/// A line of hint for each library that the linker's errors call for.
std::string missing_library_hints(std::string_view diagnostics);

/// A line of warning for the first OpenMP pragma and the first OpenACC one that the build does not
/// obey, in its sources or their own headers.
std::string ignored_pragma_warnings(const CudaBuild& request);

}  // namespace warpschool::toolchain
