/// @file
/// Starts the command, with all its restrictions in place.
#pragma once

#include <sys/types.h>

#include "sandbox/confine/order.hpp"
#include "support/descriptor.hpp"

namespace warpschool::sandbox {

/// A command that is running.
struct Started {
    pid_t process = 0;
    support::Descriptor listener{};  ///< See enter_call_filter().
    /// Its folder in /proc. A Landlock rule for it holds only while somebody has it open.
    support::Descriptor own_facts{};
    support::Descriptor arena{};  ///< With Order::device; see make_arena().
};

/// @throws support::Fault if a restriction cannot be applied, or the program cannot be started.
Started start_confined(const Order& order);

}  // namespace warpschool::sandbox
