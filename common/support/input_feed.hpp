/// @file
/// Supplies a process's standard input.
#pragma once

#include <poll.h>

#include <memory>

#include "support/process.hpp"

namespace warpschool::support {

/// Feeds a child without ever blocking.
class InputFeed {
public:
    /// The feed that a command asks for.
    static std::unique_ptr<InputFeed> make(const Command& command);

    virtual ~InputFeed() = default;

    /// The child's standard input.
    virtual int child_end() const = 0;

    /// What to poll for; then call pump().
    virtual pollfd interest() const { return {-1, 0, 0}; }
    virtual void pump() {}
};

}  // namespace warpschool::support
