/// @file
/// Puts tickets into the opaque handles that a program passes between its processes.
#pragma once

#include <cstring>

#include "simulator/link/ticket.hpp"
#include "simulator/runtime/host_memory.hpp"

namespace warpschool::runtime {

template <class Handle>
void give_ticket(Handle* to, const link::Ticket& ticket) {
    Handle handle{};
    static_assert(sizeof ticket <= sizeof handle);
    std::memcpy(handle.reserved, &ticket, sizeof ticket);
    give(to, handle);
}

template <class Handle>
link::Ticket ticket_in(const Handle& handle) {
    link::Ticket ticket;
    std::memcpy(&ticket, handle.reserved, sizeof ticket);
    return ticket;
}

}  // namespace warpschool::runtime
