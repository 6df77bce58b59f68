/// @file
/// Tells whether the program's other threads could still end a kernel's wait.
#pragma once

#include <cstdint>

namespace warpschool::host {

/// The answer to link::OrderKind::CountStillThreads. A thread is still if it waits for another
/// with no time limit, as in a join, or waits for the device.
std::uint64_t count_still_threads();

}  // namespace warpschool::host
