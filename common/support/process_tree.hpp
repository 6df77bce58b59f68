/// @file
/// What a process's descendants are using, as /proc tells it.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

namespace warpschool::support {

/// A process and its descendants at one moment.
struct TreeState {
    std::vector<pid_t> processes;  ///< The root first.
    std::uint64_t tasks = 0;       ///< Processes and threads.
    double processor_seconds = 0;  ///< With that of the children that they have waited for.
    bool busy = false;             ///< Some thread wants a processor, or is waiting for a disk.
};

/// Follows one process and all that it starts.
class ProcessTree {
public:
    /// Whether the root's own use counts. That of the children it has waited for always does.
    enum class Root { Counted, Ignored };

    /// @param group Members of this process group are followed too, though they are orphans, as
    /// the simulator's device is.
    ProcessTree(pid_t root, Root counted, std::optional<pid_t> group = std::nullopt)
        : root_(root), counted_(counted), group_(group) {}

    TreeState look();

private:
    pid_t root_;
    Root counted_;
    std::optional<pid_t> group_;
    std::set<pid_t> strangers_;  ///< Known to be no descendants, and so not read again.
};

/// Wall time, less what a tree of processes spends waiting for a busy machine.
class PatientClock {
public:
    /// Counts the time since the last call, or since construction.
    void advance(const TreeState& state);

    double seconds() const { return seconds_; }

private:
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
    double processor_seconds_ = 0;
    double seconds_ = 0;
};

}  // namespace warpschool::support
