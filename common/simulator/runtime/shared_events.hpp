/// @file
/// Events that several processes have. A wrong request fails the call in progress.
#pragma once

#include "simulator/link/ticket.hpp"
#include "simulator/runtime/streams.hpp"

namespace warpschool::runtime {

link::Ticket offer_event(Runtime& runtime, cudaEvent_t handle);
cudaEvent_t open_event(Runtime& runtime, const link::Ticket& ticket);

/// Tells the other processes of a record that was just made, and later that it is reached.
void announce_record(Runtime& runtime, const Event& event, cudaStream_t stream);

/// False while another process has recorded the event, and its stream has not reached it.
bool is_reached_by_others(const Event& event);

/// The event of a handle, for a call that is to wait for it. If another process recorded it last,
/// the host waits here until that record is reached.
Event& awaited_event(Runtime& runtime, cudaEvent_t handle);

}  // namespace warpschool::runtime
