/// @file
/// How an instruction tells the observers of a fault.
#pragma once

#include <cstdint>

#include "simulator/machine/faults.hpp"

namespace warpschool::machine {

/// Tells of a lane's fault at an instruction. It is for the caller to stop the launch.
/// @throws NeedsOneCore unless this is the launch's only host thread.
void emit_fault(const Warp& warp, std::uint32_t instruction, unsigned lane, fault::Any what);

}  // namespace warpschool::machine
