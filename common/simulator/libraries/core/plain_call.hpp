/// @file
/// For an exported function that does a part of its work in the program's process, or that returns
/// something else than success when nothing is wrong.
#pragma once

#include "simulator/libraries/core/library.hpp"

namespace warpschool::libraries {

/// Has the device run `Body` under that name. @return Its status.
template <const char* Name, auto Body, class... Arguments>
int call_device(Arguments... arguments) {
    return Entry<int(Arguments...), Name, Body>::call(arguments...);
}

}  // namespace warpschool::libraries
