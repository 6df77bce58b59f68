/// @file
/// Runs the device's share of a library call, with the checks that a kernel gets.
#pragma once

#include "simulator/machine/memory/memory.hpp"
#include "simulator/runtime/work.hpp"

namespace warpschool::runtime {

/// A fault ends the routine, and is among the findings of the result.
/// @param reachable A bit for each device whose memory it may use.
Effects run_routine(machine::Memory& memory, const LibraryRoutine& routine, const Work& work,
                    std::uint32_t device, std::uint32_t reachable);

/// Goes on with a routine that has paused, if its wait is over.
/// @param gives_up Nothing else can move, so to wait any longer is a hang.
Effects resume_routine(const std::shared_ptr<RoutineRun>& routine, bool gives_up);

}  // namespace warpschool::runtime
