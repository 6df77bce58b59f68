/// @file
/// The part of the L2 cache that a program can set aside. Requests are checked as a card checks
/// them, and fail the call in progress. They change no result.
#pragma once

#include <driver_types.h>

#include <cstddef>

#include "simulator/profiles/profile.hpp"

namespace warpschool::runtime {

/// @name Each is 0 before compute capability 8.0.
/// @{
int most_persisting_bytes(const profiles::Profile& card);
int first_persisting_bytes(const profiles::Profile& card);
int largest_window_bytes(const profiles::Profile& card);
/// @}

/// What the card sets aside when a program asks for that much.
std::size_t granted_persisting_bytes(const profiles::Profile& card, std::size_t asked);

/// Checks an access policy window of a stream or a launch.
void check_window(const profiles::Profile& card, const cudaAccessPolicyWindow& window);

}  // namespace warpschool::runtime
