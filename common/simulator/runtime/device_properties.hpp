/// @file
/// A profile, as the APIs report it.
#pragma once

#include <driver_types.h>

#include "simulator/profiles/profile.hpp"

namespace warpschool::runtime {

cudaDeviceProp properties_of(const profiles::Profile& card, std::uint32_t device = 0);

/// The value of a cudaDeviceAttr or CUdevice_attribute, which have the same numbers. A feature that
/// the simulator lacks is 0. An unknown attribute fails the call in progress.
int attribute_of(const profiles::Profile& card, int attribute, std::uint32_t device = 0);

}  // namespace warpschool::runtime
