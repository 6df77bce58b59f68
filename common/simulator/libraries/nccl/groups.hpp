/// @file
/// The calls that a thread has made since ncclGroupStart. Any other call is a group of its own.
#pragma once

#include "simulator/libraries/nccl/meeting.hpp"

namespace warpschool::libraries::nccl {

/// A rank that waits for the others to make a communicator.
struct Founding {
    runtime::Wait wait;
    std::function<void()> finish;
};

/// @name Carries it out when this thread's group ends, or now if it has none.
/// @{
void add_to_group(Exchange call);
void add_to_group(Founding founding);
/// @}

/// If the call in progress fails while this lives, so does the end of the thread's group.
class GroupGuard {
public:
    GroupGuard() = default;
    ~GroupGuard();
    GroupGuard(const GroupGuard&) = delete;
    GroupGuard& operator=(const GroupGuard&) = delete;
};

}  // namespace warpschool::libraries::nccl
