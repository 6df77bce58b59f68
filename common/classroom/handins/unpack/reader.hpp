/// @file
/// The one place where a student's archive is parsed. It runs only in the sandbox.
#pragma once

#include "classroom/handins/unpacking.hpp"

namespace warpschool::classroom {

/// Unpacks into the current folder, and writes the listing there.
/// @throws support::Fault if the machine fails, as with a full disk.
void unpack_here(const UnpackOrder& order);

}  // namespace warpschool::classroom
