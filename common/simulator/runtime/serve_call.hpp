/// @file
/// The way in for every call: the lock, the context, and what becomes of a failure.
#pragma once

#include <string>

#include "simulator/link/messages.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warpschool::runtime {

/// Runs a call of this thread's, and sends its status.
/// @param interrupts The thread is in the middle of another call, and holds the lock.
/// @throws link::Nonsense if there is no such call, and Ending if the run is over.
void serve_call(Runtime& runtime, const link::Request& request, bool interrupts);

}  // namespace warpschool::runtime
