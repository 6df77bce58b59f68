/// @file
/// What the stream-order findings say.
#pragma once

#include "simulator/order/checker.hpp"

namespace warpschool::order {

/// Two operations touch the byte at `offset`, and neither waits for the other.
trace::Finding missing_dependency(const machine::Allocation& allocation, std::uint64_t offset,
                                  const Access& earlier, const Access& later);

/// The host, at `location`, touches memory that an operation may still be using.
trace::Finding missing_synchronisation(const machine::Allocation& allocation, const Access& pending,
                                       const HostAccess& host, trace::Location location);

/// The host, at `location`, frees stream-ordered memory that an operation may still be using.
trace::Finding freed_while_in_use(const machine::Allocation& allocation, const Access& pending,
                                  trace::Location location);

/// A copy, at `location`, both reads and writes the byte at `offset`.
trace::Finding overlapping_copy(const machine::Allocation& allocation, std::uint64_t offset,
                                trace::Location location);

/// A graph is launched, and its copy from or to the host's own memory has outlived that memory.
trace::Finding dangling_copy(bool is_source, trace::Location captured, trace::Location launched);

/// Changes a finding's advice: the wait is there, but for another record of the event.
void explain_lost_record(trace::Finding& finding, const LostRecord& record);

/// Makes a finding a warning, as a host function may have told the host that the work is done.
void allow_for_host_function(trace::Finding& finding);

}  // namespace warpschool::order
