/// @file
/// Finds the user's line from the host's call stack.
#pragma once

#include <cstdint>
#include <vector>

#include "simulator/trace/finding.hpp"

namespace warpschool::host {

/// The innermost frame of this thread that is the user's own code; empty if none has debug
/// information. It sees through a signal handler.
trace::Location user_line();

/// Whether the user's own code made the call in progress, and no library on its behalf.
bool is_called_by_user();

/// The first return addresses of this thread that lie outside the simulator, innermost first.
std::vector<std::uintptr_t> return_addresses();

/// Whether code at that address is the simulator's.
bool is_simulator_code(std::uintptr_t address);

/// Makes the shared object that holds this code count as the simulator's. It must stay loaded.
void count_as_simulator(std::uintptr_t address);

/// Forgets what is known of addresses, as a shared object is going away.
void forget_source_lines();

}  // namespace warpschool::host
