/// @file
/// A process group that cannot outlive its owner.
#pragma once

#include <sys/types.h>

#include <array>
#include <optional>

#include "support/descriptor.hpp"
#include "support/process.hpp"

namespace warpschool::support {

/// A started command, and whatever it starts in turn.
///
/// The group's leader is a guard process that reads from a pipe. When we die, however we do, the
/// pipe closes and the guard kills the group. PR_SET_PDEATHSIG would reach nvcc, but not cicc.
class ProcessGroup {
public:
    /// @param streams The descriptors that become its standard input, output and error.
    /// @throws Fault if it cannot be started.
    ProcessGroup(const Command& command, const std::array<int, 3>& streams);
    ~ProcessGroup() { kill(); }
    ProcessGroup(const ProcessGroup&) = delete;
    ProcessGroup& operator=(const ProcessGroup&) = delete;

    /// Becomes readable when the command ends; -1 where the kernel has no such thing.
    int exit_descriptor() const { return exit_.get(); }

    /// The command's own process.
    pid_t process() const { return child_; }

    /// The group's own number.
    pid_t id() const { return guard_; }

    /// The wait status, once the command has ended. Never blocks.
    std::optional<int> poll_status();

    /// Ends the command's own process.
    void kill_command();

    /// Ends all that is left of the group.
    void kill();

private:
    void start_guard();

    Descriptor lifeline_;
    Descriptor exit_;
    pid_t guard_ = 0;
    pid_t child_ = 0;
};

}  // namespace warpschool::support
