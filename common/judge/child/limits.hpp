/// @file
/// The limits that the child sets on itself before it loads an answer.
#pragma once

#include <cstdint>

namespace warpschool::judge::child {

/// Ends the process by SIGXCPU once it has used `seconds` of processor time. A device that it
/// starts afterwards has the same limit for itself.
void limit_processor_time(std::uint32_t seconds);

/// Caps the size of each file that the process writes, and forbids core dumps.
void limit_files(std::uint64_t bytes);

}  // namespace warpschool::judge::child
