/// @file
/// How a finding refers to an allocation.
#pragma once

#include "simulator/trace/trace.hpp"

namespace warpschool::trace {

/// By its variable if it has one, and otherwise by its size and line.
Phrase allocation_name(const Allocation& allocation);

/// Adds the line that made an allocation, if that is known.
void add_allocation_line(Finding& finding, const Allocation& allocation);

}  // namespace warpschool::trace
