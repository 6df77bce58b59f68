/// @file
/// How findings refer to the parts of a launch.
#pragma once

#include <string_view>

#include "simulator/machine/access.hpp"
#include "simulator/machine/launch_config.hpp"

namespace warpschool::observers {

/// By as many coordinates as the grid has.
trace::Phrase block_name(std::uint64_t block, const machine::Dim3& grid);

/// By its coordinates and its block's.
trace::Phrase thread_name(const machine::ThreadPlace& place);

/// By their numbers, with neighbours as ranges.
trace::Phrase lanes_name(machine::LaneMask lanes);

trace::Phrase region_name(const machine::Region& region);

/// The key by which a sentence chooses its verb.
std::string_view key_of(machine::AccessKind kind);

}  // namespace warpschool::observers
