/// @file
/// Tells from a kernel's two builds whether a replay could find anything.
#pragma once

#include "simulator/machine/code.hpp"

namespace warpschool::device {

/// False if the optimised code makes every access of the other, and no variable can lack a value.
/// Whatever it cannot follow, such as a call or a local array, counts as a hiding place.
bool can_hide_fault(const machine::Code& unoptimised, const machine::Code& optimised);

}  // namespace warpschool::device
