/// @file
/// The descriptors by which a program passes memory and pools to its other processes.
#pragma once

#include <driver_types.h>

#include "simulator/link/ticket.hpp"

namespace warpschool::host {

/// Opens a file with no name that holds a ticket, and puts its descriptor in the program's `int`.
cudaError_t give_as_file(const link::Ticket& ticket, void* descriptor);

/// The ticket in a file, or else one that is not valid.
/// @param descriptor Its number, cast to a pointer as CUDA takes it.
link::Ticket ticket_in_file(const void* descriptor);

}  // namespace warpschool::host
