/// @file
/// The memory that a command shares with the simulator's device.
#pragma once

#include <cstdint>

#include "support/descriptor.hpp"

namespace warpschool::sandbox {

/// A sparse memfd whose size cannot change. The supervisor makes it, and not the command, so that
/// it can count the pages that no process has mapped.
/// @throws support::Fault
support::Descriptor make_arena();

/// How much of it has been touched; 0 if there is no arena.
std::uint64_t bytes_in_arena(const support::Descriptor& arena);

}  // namespace warpschool::sandbox
