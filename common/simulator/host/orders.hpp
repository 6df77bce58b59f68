/// @file
/// Does for the device what only the program's own process can do.
#pragma once

#include <cstdint>
#include <string_view>

#include "simulator/link/messages.hpp"

namespace warpschool::host {

/// Carries out an order. @return How many bytes it put at `answer`.
std::size_t obey(const link::Order& order, std::string_view payload, char* answer);

/// False if the device has had no page of the range protected. It needs no lock.
bool may_be_protected(std::uint64_t address, std::uint64_t bytes);

}  // namespace warpschool::host
