/// @file
/// Finds the races that a lock hides when its holders happen to come in one order.
#pragma once

#include <vector>

#include "simulator/machine/code.hpp"
#include "simulator/machine/launch_config.hpp"
#include "simulator/machine/memory/memory.hpp"

namespace warpschool::device {

/// If a kernel may take a lock, runs the start of its launch twice on a mirror of memory: with the
/// lowest blocks and warps first, and with the highest. A GPU may choose either.
/// @return The races of both runs. Memory is not changed.
std::vector<trace::Finding> try_lock_orders(const machine::Memory& memory,
                                            const machine::Code& code,
                                            const machine::LaunchConfig& config);

/// Adds those races to a launch's own findings, but for any at the same lines. After an error it
/// adds none, as they would mostly tell of that again.
void add_hidden_races(std::vector<trace::Finding> races, std::vector<trace::Finding>& findings);

}  // namespace warpschool::device
