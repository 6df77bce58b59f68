/// @file
/// What the wrappers of GCC's runtime ask of cuMemAlloc.
#pragma once

#include <cstddef>

namespace warpschool::runtime {

/// The size, less the bytes that GCC's runtime adds to an array so as to align it, if it is mapping
/// one in this thread. They would hide an index just past the end.
std::size_t without_gcc_padding(std::size_t bytes);

}  // namespace warpschool::runtime
