/// @file
/// Turns what compilers record into what the user wrote.
#pragma once

#include <string>
#include <string_view>

namespace warpschool::trace {

/// A C++ symbol as it reads in source. Any other name comes back as it is.
std::string demangle(std::string_view symbol);

/// True for a file of the CUDA Toolkit, the system, the compiler or our helpers, and for the glue
/// that nvcc generates. Findings skip such frames, to land on the user's line. It looks at the path
/// alone, as the file may be gone.
bool is_library_source(std::string_view path);

/// True for those of a library's files that are CUB's.
bool is_cub_source(std::string_view path);

}  // namespace warpschool::trace
