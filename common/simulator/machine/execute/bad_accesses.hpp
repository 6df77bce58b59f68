/// @file
/// Works out what is wrong with an access that the Locator cannot place.
#pragma once

#include <cstdint>

#include "simulator/machine/execute/regions.hpp"

namespace warpschool::machine {

/// One lane's access.
struct LaneAccess {
    unsigned lane = 0;
    std::uint64_t address = 0;
    unsigned bytes = 0;
};

/// True for constant memory and the kernel's parameters.
bool is_read_only(const Region& region);

/// True for another device's own memory, unless the launch has peer access to that device.
bool is_on_closed_device(const Region& region, const LaunchConfig& config);

/// True if the rights of its page forbid an access that lies in the region.
inline bool is_denied(const Region& region, std::uint64_t address, AccessKind kind,
                      const LaunchConfig& config) {
    return region.has_rights() &&
           region.allocation->rights->deny(address - region.address, 1, 1U << config.device,
                                           kind != AccessKind::Load);
}

/// The generic address of a local array, in a lane's current frame.
std::uint64_t local_array_address(const Warp& warp, const Root& array, unsigned lane);

/// Emits the fault of a bad access, and stops the launch if a GPU would.
void turn_down_access(Warp& warp, const MemoryOperation& operation, const Provenance& provenance,
                      const LaneAccess& access);

}  // namespace warpschool::machine
