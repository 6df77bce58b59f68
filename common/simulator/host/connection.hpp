/// @file
/// Starts the device's process, and notices its end.
#pragma once

#include <string>

#include "simulator/link/arena.hpp"

namespace warpschool::host {

/// The program's link to its device. A forked child shares it.
class Connection {
public:
    /// Starts the device if there is none yet, and ends the process if that fails.
    static Connection& open();
    /// Null until the device is started.
    static Connection* find();

    const link::Arena& arena() const { return arena_; }
    /// False in a forked child.
    bool is_owner() const;

    /// The number of a mailbox that is now this thread's own.
    unsigned claim_mailbox() const;

    /// Ends the process as the device asks, or with a message, if the device is gone.
    void follow_the_device() const;

private:
    Connection(link::Arena arena, int pipe);

    link::Arena arena_;
    int pipe_;  ///< The device ends when nobody holds this.
    int owner_;
};

/// Flushes the program's output and ends the process, with none of its exit handlers.
/// @param complaint For stderr, unless it is empty.
[[noreturn]] void end_process(int status, const std::string& complaint = {});

}  // namespace warpschool::host
