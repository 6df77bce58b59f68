/// @file
/// Which system calls a confined command may make.
#pragma once

#include <sys/types.h>

#include <optional>

#include "sandbox/confine/order.hpp"
#include "support/descriptor.hpp"

namespace warpschool::sandbox {

/// From now on this process and its descendants can make only the calls that compilers, the
/// simulator and, if the order says so, NVIDIA's driver need. Others fail with ENOSYS.
/// @return The listener, at which some calls wait for a decision. A kernel before 5.7 gives none:
/// then any task may start, no other process can be signalled, a network socket is fatal, and with
/// Order::device any process may hide.
/// @throws support::Fault
support::Descriptor enter_call_filter(const Order& order);

/// A call that is waiting at the listener.
struct WaitingCall {
    enum class Kind {
        Start,
        Signal,
        Network,
        Hide,  ///< It would stop being dumpable, which closes most of its folder in /proc.
    };

    std::uint64_t id = 0;
    Kind kind = Kind::Start;
    pid_t target = 0;  ///< Of a signal.
    int signal = 0;
};

/// The next call, once the listener is readable; std::nullopt if its maker has gone.
std::optional<WaitingCall> receive_call(int listener);

/// Lets a call go ahead, or with an `error` makes it fail.
void answer_call(int listener, const WaitingCall& call, int error = 0);

}  // namespace warpschool::sandbox
