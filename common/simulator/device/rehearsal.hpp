/// @file
/// Runs part of a launch on a mirror of memory, only to see its faults.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "simulator/machine/code.hpp"
#include "simulator/machine/launch_config.hpp"
#include "simulator/machine/memory/memory.hpp"

namespace warpschool::device {

/// An error at a line of the user's.
struct Suspicion {
    trace::Finding finding;
    /// Set if the error is that an undefined value was stored: its address.
    std::optional<std::uint64_t> stored_at{};
};

/// What came of a rehearsal.
struct Rehearsal {
    std::vector<Suspicion> suspicions;
    std::uint64_t spent = 0;  ///< In warp instructions, with setting up and copying counted in.
};

/// Runs the blocks in order for half of `limit`, and the last block for the rest. It finds bad
/// accesses, and uses of local variables that have no value. Neither Memory is changed.
/// @param annex The code's variables that `memory` lacks.
Rehearsal rehearse(const machine::Memory& memory, const machine::Memory& annex,
                   const machine::Code& code, const machine::LaunchConfig& config,
                   std::uint64_t limit);

}  // namespace warpschool::device
