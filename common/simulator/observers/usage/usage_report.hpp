/// @file
/// The words of the usage checker.
#pragma once

#include <cstdint>
#include <string_view>

#include "simulator/machine/findings.hpp"
#include "simulator/machine/observer.hpp"

namespace warpschool::observers {

/// Recursion needed more than `limit` bytes of stack.
void report_small_stack(machine::Findings& findings, const machine::Descent& deepest,
                        std::uint64_t limit);

/// An `__activemask()` that ran this many times is taken for a known set of lanes.
void report_assumed_mask(machine::Findings& findings, std::uint32_t instruction,
                         std::uint64_t count);

/// How to avoid reading unwritten memory in a space.
/// @param is_private_copy The read copies shared memory to a variable of the thread's own.
std::string_view advice_for_unwritten(ptx::Space space, bool is_private_copy);

}  // namespace warpschool::observers
